import fs from 'node:fs'
import path from 'node:path'
import { readBaseline } from '../baseline/baseline-file.ts'
import { readStoredRuns, runsFileOf } from '../baseline/run-store.ts'
import { openChecker } from '../checking/checker.ts'
import type { Case } from '../domain/case.ts'
import { groupBy } from '../domain/group-by.ts'
import { hashOf } from '../domain/hash.ts'
import type { Host } from '../domain/host.ts'
import { UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import { formatCount, plural } from '../domain/text.ts'
import { yamlText } from '../files/yaml-text.ts'
import { createRedactor } from '../redaction/redactor.ts'
import { createWriter } from '../redaction/writer.ts'
import { madeFrom } from '../sampling/memory.ts'
import { deriveCase } from '../suite/derive-case.ts'
import { PROPERTY_LISTS } from '../suite/schema/property-schema.ts'
import { type Candidate, candidatesFrom, type Example } from './suggest/candidates.ts'

const MOST_RUNS = 5000
/** With this many cases, whole cases are held back, since the runs of one are alike. */
const MANY_CASES = 10
const LEAST_TESTS = 5
/** A rule that few runs put to the test holds on them all by luck. It needs so many unseen runs, or half of them. */
const ENOUGH_TESTS = 20

export interface Suggestion extends Candidate {
  /** Of the runs that it concerns: those that it was not learnt from, and all. */
  unseen: { passed: number; runs: number }
  all: { passed: number; runs: number }
  isInvariant: boolean
}

/** Learns properties from half of the baseline's runs, tries them on all, and writes `suggested.yml`. */
export async function suggest(
  suite: Suite,
  baselineFile: string,
  out: string,
  host: Host,
): Promise<{ file: string; suggestions: Suggestion[] }> {
  const examples = await examplesIn(suite, baselineFile)
  const cases = [...new Set(examples.map((one) => one.case))].toSorted((a, b) =>
    hashOf(a.id).localeCompare(hashOf(b.id)),
  )
  const heldBack = new Set(cases.filter((_, at) => at % 2 === 1))
  const isUnseen = (at: number): boolean =>
    cases.length >= MANY_CASES ? heldBack.has(examples[at]!.case) : at % 2 === 1
  const has = (candidate: Candidate): boolean =>
    cases.some(({ properties }) => properties.some(({ id }) => id === candidate.property.id))
  const candidates = candidatesFrom(
    examples.filter((_, at) => !isUnseen(at)),
    suite.cases,
  ).filter((one) => !has(one))

  const lists = Object.fromEntries(
    PROPERTY_LISTS.map((list) => [
      list,
      candidates.filter((one) => one.list === list).map(({ property }) => ({ ...property, severity: 'blocking' })),
    ]),
  )
  const tried = new Map<Case, Case>()
  for (const testCase of cases) {
    const derived = await deriveCase(suite, { ...testCase.written, ...lists }, host)
    tried.set(testCase, {
      ...derived,
      properties: derived.properties.filter(({ id }) => candidates.some(({ property }) => property.id === id)),
    })
  }
  const checker = await openChecker({ ...suite, metrics: {} }, [...tried.values()], host)
  const checked = await checker
    .check(examples.map(({ case: own, run }) => ({ case: tried.get(own)!, run })))
    .finally(() => checker.close())

  const unseenRuns = examples.filter((_, at) => isUnseen(at)).length
  const needed = Math.max(LEAST_TESTS, Math.min(ENOUGH_TESTS, unseenRuns / 2))
  const suggestions = candidates.map((candidate): Suggestion => {
    const count = (isCounted: (at: number) => boolean): Suggestion['all'] => {
      const runs = checked.filter((run, at) => isCounted(at) && candidate.concerns(run))
      return {
        passed: runs.filter(({ outcomes }) => outcomes[candidate.property.id]?.status === 'pass').length,
        runs: runs.length,
      }
    }
    const [unseen, all] = [count(isUnseen), count(() => true)]
    return { ...candidate, unseen, all, isInvariant: all.passed === all.runs && unseen.runs >= needed }
  })
  const file = path.join(out, 'suggested.yml')
  createWriter(await createRedactor(suite)).file(file, fileText(suggestions))
  return { file, suggestions }
}

async function examplesIn(suite: Suite, baselineFile: string): Promise<Example[]> {
  const named = new Set(
    [...readBaseline(baselineFile).cases.values()].flatMap(({ runs }) =>
      runs.slice(-Math.ceil(MOST_RUNS / suite.cases.length)).map(({ id }) => id),
    ),
  )
  const cases = new Map(suite.cases.map((one) => [one.id, one]))
  const examples: Example[] = []
  if (fs.existsSync(runsFileOf(baselineFile))) {
    for await (const stored of readStoredRuns(runsFileOf(baselineFile))) {
      const testCase = cases.get(stored.run.case_id)
      if (testCase?.hash === stored.hash && named.has(stored.id) && !stored.run.error)
        examples.push(madeFrom(testCase, stored))
    }
  }
  if (examples.length >= 2 * LEAST_TESTS) return examples
  throw new UsageError({
    place: { file: baselineFile },
    message: `The baseline has ${plural(examples.length, 'stored run')} of these cases, and learning needs ${2 * LEAST_TESTS}.`,
    remedy: 'Make them with `passband baseline`, or fetch them with `passband pull`.',
  })
}

export function countsOf({ unseen, all }: Suggestion): string {
  return `held in ${formatCount(unseen.passed)} of ${plural(unseen.runs, 'run')} that it was not learnt from, and in ${formatCount(all.passed)} of all ${formatCount(all.runs)}`
}

/** What did not always hold, or was seldom tested, is commented out, as a rate. */
function fileText(suggestions: Suggestion[]): string {
  const itemOf = (one: Suggestion): string => {
    const { id, ...rest } = one.property
    const text = yamlText([{ id, severity: one.isInvariant ? 'blocking' : 'distributional', ...rest }]).trimEnd()
    return `  # It ${countsOf(one)}.\n${text.replaceAll(/^/gm, one.isInvariant ? '  ' : '  # ')}\n`
  }
  const lists = Array.from(
    groupBy(suggestions, ({ list }) => list),
    ([list, all]) => {
      return `${all.some(({ isInvariant }) => isInvariant) ? '' : '# '}${list}:\n${all.map(itemOf).join('')}`
    },
  )
  return `# What the application does today. Copy into the suite only what it must do.\n\n${lists.join('\n')}`
}
