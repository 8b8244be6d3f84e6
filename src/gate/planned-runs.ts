import type { Case } from '../domain/case.ts'
import type { Tally } from '../domain/tally.ts'

/** How many runs a case gets. */
export interface RunPlan {
  /** Whatever their outcomes. */
  first: number
  /** When a test of it stays open to the end. */
  most: number
}

export function isRecorded(testCase: Case): boolean {
  return testCase.target.kind === 'recorded'
}

/** A recorded case gets no runs: it has the lines that it has. */
export function planOf(testCase: Case): RunPlan {
  if (isRecorded(testCase)) return { first: 0, most: 0 }
  let first = testCase.sampling_policy.runs
  for (const property of testCase.properties) first = Math.max(first, property.require?.runs ?? 0)
  // A replay's further runs would be copies, and a test must not take those for more evidence.
  if (testCase.environment.mode === 'replay') return { first, most: first }
  return { first, most: Math.max(first, testCase.sampling_policy.max_runs) }
}

/** The runs whose number is fixed in advance. */
export function firstRuns(tally: Tally): number {
  return planOf(tally.case).first || tally.runs.length
}

export function mostRuns(tally: Tally): number {
  return Math.max(planOf(tally.case).most, tally.runs.length)
}

/** The runs of a full pool. */
export function poolRuns(tally: Tally): number {
  return Math.max(firstRuns(tally), tally.case.sampling_policy.baseline_runs)
}
