import type { Case } from '../../domain/case.ts'
import { isObject, type JsonObject } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import { caseFrom, draftOf, redactedCase } from '../case-file.ts'
import type { Lab } from '../lab.ts'
import { makeTrials, type Measured, measuredOf, runsPerTrial, type Trial } from '../trials.ts'
import { withOnly } from '../with-only.ts'
import { anchorsOf } from './anchors.ts'
import { likenessTo } from './likeness.ts'
import { type PartKind, sizeOf } from './parts.ts'
import { cautiousRate, cleanRunsNeeded } from './rates.ts'
import { Search } from './search.ts'

const FIRST_TRIALS = 20
/** A rate that rests on fewer failures is too rough to plan with. */
const FAILURES_WANTED = 10
/** After so many clean trials the rate is under 3%, and no budget would do. */
const MOST_CLEAN_TRIALS = 100

export interface Shrunk {
  /** Redacted, and under its new id, unless it fails only under the old one. */
  written: JsonObject
  before: Measured
  /** On fresh runs of what is written. It has no runs if none could be made. */
  after: Measured
  size: { before: Record<PartKind, number>; after: Record<PartKind, number> }
  candidates: number
  /** The clean runs after which a candidate was taken for healthy. */
  cleanRuns: number
  /** Whether nothing more can go. */
  minimal: boolean
  /** What was never removed, since the property could not hold without it. */
  anchors: string[]
  /** The evidence of a smaller case that was not taken, since it fails in another way. */
  otherFailure?: string
  /** The tools that the suite gives to every case, and those of them without which it still fails. */
  suiteTools: { all: string[]; needless: string[] }
}

export interface ShrinkRequest {
  case: Case
  property: Property
  id: string
  /** The runs that it may make. Default: all that the lab has left. */
  runs?: number
  /** Trials of the case that have been made already. */
  trials?: Trial[]
  /** Texts that no candidate may lose. */
  keep?: string[]
  /** Whether to find out which of the suite's tools the failure needs. */
  triesSuiteTools?: boolean
}

/** The smallest case that still fails, or only `before` if the case did not fail. */
export async function shrinkCase(lab: Lab, request: ShrinkRequest): Promise<Shrunk | Pick<Shrunk, 'before'>> {
  const { property, runs = lab.runsLeft } = request
  const testCase = withOnly(request.case, property.id)
  const floorRuns = lab.runsLeft - runs
  const perTrial = runsPerTrial(testCase, property)
  const mostTrials = Math.max(1, Math.floor(runs / 4 / perTrial))
  lab.stage = 'shrinking'

  const first = await measure(lab, testCase, property, mostTrials, request.trials)
  const before = measuredOf(first)
  if (before.failed === 0) {
    if (first.length >= mostTrials && first.length < MOST_CLEAN_TRIALS) lab.giveUp()
    return { before }
  }

  let rate = cautiousRate(before)
  const confirmTrials = Math.min(mostTrials, Math.max(FIRST_TRIALS, cleanRunsNeeded(rate)))
  const anchors = anchorsOf(testCase, property)
  const crashes = first.every(({ status, crashed }) => status !== 'fail' || crashed)
  const start = draftOf(request.case, lab.suite, [property.id])
  const kept = { ...anchors, phrases: [...anchors.phrases, ...(request.keep ?? [])] }
  const quarry = { property, anchors: kept, crashes, before, likenessOf: likenessTo(first, property, lab.suite) }
  const search = new Search(lab, start, quarry, floorRuns + confirmTrials * perTrial)

  async function confirm(step: JsonObject, id: string): Promise<Pick<Shrunk, 'written' | 'after'>> {
    const written = redactedCase({ ...step, id }, lab.redactor)
    const candidate = await caseFrom(lab.suite, written, lab.host)
    const count = Math.min(confirmTrials, Math.floor((lab.runsLeft - floorRuns) / perTrial))
    const trials = candidate ? await makeTrials(lab, withOnly(candidate, property.id), property, count) : []
    return { written, after: measuredOf(trials.map((trial) => search.counted(trial))) }
  }

  await search.exhaust(rate)
  let confirmed = await confirm(search.best, request.id)
  // If the smaller case fails more seldom, its candidates were cleared on too few runs.
  while (confirmed.after.failed > 0 && confirmed.after.failed / confirmed.after.runs < rate && !search.cutShort) {
    const stepsBefore = search.steps.length
    rate = Math.max(cautiousRate(confirmed.after), rate / 2)
    await search.exhaust(rate)
    if (search.steps.length === stepsBefore) break
    confirmed = await confirm(search.best, request.id)
  }

  // A target or a golden trace may go by the case's id. Failing that, the last removals went too far.
  const fallbacks = search.steps.toReversed().flatMap((step) => [request.id, testCase.id].map((id) => ({ step, id })))
  let chosen = search.best
  for (const { step, id } of fallbacks.slice(1)) {
    if (confirmed.after.failed > 0) break
    const other = await confirm(step, id)
    if (other.after.runs + other.after.errors === 0) break
    if (other.after.failed > 0) [confirmed, chosen] = [other, step]
  }

  if (search.cutShort) lab.giveUp()
  const minimal = !search.cutShort && chosen === search.best
  const shrunkCase = await caseFrom(lab.suite, confirmed.written, lab.host)
  const all = shrunkCase ? suiteToolsOf(shrunkCase) : []
  const tried =
    request.triesSuiteTools && confirmed.after.failed > 0 ? all.filter((name) => !anchors.tools.includes(name)) : []
  const needless = shrunkCase ? await search.needlessTools(withOnly(shrunkCase, property.id), tried, rate) : []
  return {
    ...confirmed,
    before,
    size: { before: sizeOf(start), after: sizeOf(chosen) },
    candidates: search.candidates,
    cleanRuns: cleanRunsNeeded(rate),
    minimal,
    anchors: [...anchors.phrases, ...anchors.tools],
    otherFailure: search.otherFailure,
    suiteTools: { all, needless },
  }
}

function suiteToolsOf({ tools, written }: Case): string[] {
  const ownTools = isObject(written.tools) ? written.tools : {}
  return Object.keys(tools).filter((name) => !Object.hasOwn(ownTools, name))
}

async function measure(
  lab: Lab,
  testCase: Case,
  property: Property,
  most: number,
  made: Trial[] = [],
): Promise<Trial[]> {
  const trials = [...made]
  while (trials.length < most) {
    const { failed, runs } = measuredOf(trials)
    if (trials.length >= FIRST_TRIALS && (failed >= FAILURES_WANTED || runs === 0)) break
    if (failed === 0 && trials.length >= MOST_CLEAN_TRIALS) break
    const more = await makeTrials(lab, testCase, property, Math.min(FIRST_TRIALS, most - trials.length))
    if (more.length === 0) break
    trials.push(...more)
  }
  return trials
}
