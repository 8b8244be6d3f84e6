import path from 'node:path'
import type { CaseRow } from '../../domain/decision.ts'
import type { CheckedRun } from '../../domain/run.ts'
import { BASE_RUNS_FILE } from '../../report/html/embed-runs.ts'
import type { Sampled } from './sample-job.ts'
import type { Work } from './work.ts'

const MOST_CASES = 3000
const LOOKED_AT = 5

/** Writes what each case answered on the base, for the page. A job in which nothing failed fetches no store for it. */
export async function writeBaseReplies(
  { job, stores }: Work,
  { reference, tallies }: Sampled,
  rows: CaseRow[],
): Promise<void> {
  const failing = new Set(
    rows
      .filter(({ properties }) => Object.values(properties).some(({ passed, runs }) => passed < runs))
      .map(({ id }) => id),
  )
  if (!reference.pool || (failing.size === 0 && !stores.ofBaseline && reference.baseRuns === 0)) return
  const cases = tallies
    .map((tally) => tally.case)
    .toSorted((a, b) => Number(failing.has(b.id)) - Number(failing.has(a.id)))
  const lines: string[] = []
  for (const testCase of cases.slice(0, MOST_CASES)) {
    const runs = (await reference.newestRuns(testCase, LOOKED_AT)).map(({ run }) => run)
    const sample = reference.pool.cases.get(testCase.id)?.samples.find(({ passed }) => passed)
    const run: Partial<CheckedRun> | undefined =
      runs.findLast(({ outcomes }) => Object.values(outcomes).every(({ status }) => status === 'pass')) ??
      runs.at(-1) ??
      (sample && { run: 1, output: sample.output, outcomes: {} })
    if (run) lines.push(`${job.writer.stringify({ ...run, case_id: testCase.id })}\n`)
  }
  try {
    job.writer.file(path.join(job.options.out, BASE_RUNS_FILE), lines)
  } catch {
    // The reports that cannot be written either will say why.
  }
}
