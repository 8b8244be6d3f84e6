import type { Case } from '../domain/case.ts'
import type { Tally } from '../domain/tally.ts'

export function isRecorded(testCase: Case): boolean {
  return testCase.target.kind === 'recorded'
}

/** The runs that the case gets whatever their outcomes. */
export function firstRuns({ case: testCase, runs }: Tally): number {
  if (isRecorded(testCase)) return runs.length
  let first = testCase.sampling_policy.runs
  for (const property of testCase.properties) first = Math.max(first, property.require?.runs ?? 0)
  return first
}

/** The runs that the case has when a test of it stays open to the end. */
export function mostRuns(tally: Tally): number {
  if (isRecorded(tally.case)) return tally.runs.length
  return Math.max(firstRuns(tally), tally.case.sampling_policy.max_runs, tally.runs.length)
}

/** The runs of a full pool. */
export function poolRuns(tally: Tally): number {
  return Math.max(firstRuns(tally), tally.case.sampling_policy.baseline_runs)
}
