import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import { isObject } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import type { Property } from '../domain/property.ts'
import type { Suite } from '../domain/suite.ts'
import { clip, code, listNames, plural } from '../domain/text.ts'
import { percent } from '../report/words/figures.ts'
import { upperBound } from '../stats/intervals.ts'
import { caseFileText, freeId, withMetadata } from './case-file.ts'
import { findCase, findProperty } from './find-case.ts'
import type { Investigation, InvestigationOptions } from './investigation.ts'
import { budgetRunsOf, type Lab, withLab } from './lab.ts'
import { describeShrunk } from './shrink/describe-shrunk.ts'
import { shrinkCase, type Shrunk } from './shrink/shrink-case.ts'
import { type Measured, measuredOf, type Trial, trialsOf, unitOf } from './trials.ts'
import { withOnly } from './verdicts.ts'
import { stopNotice } from './phrases.ts'
import { requireWritable, writeOutput } from './write-output.ts'
import { demandsAnswer } from './written-properties.ts'

const USUAL_BUDGET_RUNS = 2000
const RUNS_TO_CHOOSE = 20
const NEVER_PASSES = 'It now fails in every run. Check that it still asks for what the property looks for.'

export interface ShrinkOptions extends InvestigationOptions {
  caseId: string
  /** Default: the one that fails most often. */
  propertyId?: string
}

/** Cuts a failing case down, and writes it as `shrunk.yml`. */
export async function shrink(suite: Suite, options: ShrinkOptions, host: Host): Promise<Investigation> {
  const original = findCase(suite, options.caseId)
  const named = options.propertyId === undefined ? undefined : findProperty(original, options.propertyId)
  requireLive(original)
  requireWritable(options.out)
  const testCase = named ? withOnly(original, named.id) : original
  const budgetRuns = budgetRunsOf(suite, options.budget, USUAL_BUDGET_RUNS)

  return withLab({ suite, cases: [testCase], host }, { seed: options.seed, budgetRuns }, async (lab) => {
    const { property, trials } = named ? { property: named, trials: [] } : await mostFailing(lab, testCase)
    const id = freeId(`${testCase.id}_shrunk`, new Set(suite.cases.map((other) => other.id)))
    const shrunk = await shrinkCase(lab, { case: testCase, property, id, trials })
    if ('written' in shrunk) return store(lab, shrunk, { testCase, property, out: options.out })
    const lines = [lab.redactor.text(didNotFail(shrunk.before, property)), 'Nothing was written.']
    return { lines, files: [], effort: lab.effort, exitCode: 3 }
  })
}

function requireLive({ id, target, environment, place }: Case): void {
  const { mode = 'live' } = environment
  if (target.kind !== 'recorded' && mode === 'live') return
  const source = target.kind === 'recorded' ? 'has a `recorded` target' : `runs in the mode ${code(mode)}`
  throw new UsageError({
    place,
    message: `The case ${code(id)} ${source}, which cannot answer a changed request.`,
    remedy:
      'Give it a live target and mode. `passband promote` makes such a case from a failed run, with its tools frozen.',
  })
}

async function mostFailing(lab: Lab, testCase: Case): Promise<{ property: Property; trials: Trial[] }> {
  const runs = await lab.run(testCase, Math.min(RUNS_TO_CHOOSE, Math.ceil(lab.runsLeft / 4)))
  const all = testCase.properties.map((property) => ({ property, trials: trialsOf(lab, testCase, property, runs) }))
  const weight = ({ property, trials }: (typeof all)[number]): number => {
    const { failed, runs: decided } = measuredOf(trials)
    return failed === 0 ? 0 : failed / decided + Number(property.enforce)
  }
  return all.reduce((best, other) => (weight(other) > weight(best) ? other : best))
}

function didNotFail({ runs, errors, evidence }: Measured, property: Property): string {
  const unit = unitOf(property)
  const broken = errors > 0 ? ` ${plural(errors, unit)} ended in error, which is no failure of it: ${evidence}` : ''
  if (runs === 0) return `${code(property.id)} could not be checked.${broken}`
  const bound = `which rules out a failure rate above ${percent(upperBound(0, runs))}`
  return `${code(property.id)} held in all ${plural(runs, unit)}, ${bound}.${broken}`
}

function store(lab: Lab, shrunk: Shrunk, about: { testCase: Case; property: Property; out: string }): Investigation {
  const { testCase, property } = about
  const { effort, redactor } = lab
  const { before, after } = shrunk
  const summary = [`Shrunk from ${code(testCase.id)}.`, ...describeShrunk(shrunk, property)].map((line) =>
    redactor.text(line),
  )
  const written = withMetadata(shrunk.written, 'shrunk', {
    from: testCase.id,
    property: property.id,
    before: { failed: before.failed, runs: before.runs },
    after: { failed: after.failed, runs: after.runs },
    minimal: shrunk.minimal,
    stopped: effort.stopped,
    seed: effort.seed,
  })
  const comment = effort.stopped ? [...summary, stopNotice(effort.stopped)] : summary
  const file = writeOutput(about.out, 'shrunk.yml', caseFileText([{ written, comment }]), lab)

  const failure = (label: string, { evidence, failed }: Measured): string[] =>
    evidence && failed > 0 ? [`${label}: ${clip(redactor.text(evidence), 300)}`] : []
  const lines = [
    ...summary,
    ...failure('The failure before', before),
    ...failure('The failure after', after),
    ...limitsOf(testCase, shrunk),
    ...(lostItsPoint(shrunk) && demandsAnswer(property, lab.suite) ? [NEVER_PASSES] : []),
  ]
  return { lines, files: [file], effort, exitCode: after.failed > 0 ? 0 : 3 }
}

function lostItsPoint({ before, after }: Shrunk): boolean {
  return before.failed < 0.8 * before.runs && after.runs > 0 && after.failed === after.runs
}

function limitsOf({ id, tools, written }: Case, shrunk: Shrunk): string[] {
  const ownTools = isObject(written.tools) ? written.tools : {}
  const inherited = Object.keys(tools).filter((name) => !Object.hasOwn(ownTools, name))
  return [
    ...(inherited.length > 0 ? [`The suite's own tools apply to every case, and stay: ${listNames(inherited)}.`] : []),
    ...(shrunk.written.id === id ? ['It fails only under its old id, so it must replace the original.'] : []),
  ]
}
