import type { Case } from './case.ts'
import type { Excerpt, Finding, Sample } from './excerpt.ts'
import type { RunRecord, Status } from './run.ts'

/** All that a job remembers of one case. */
export interface Tally {
  case: Case
  /** Every run attempted, in the order of their numbers. */
  runs: RunRecord[]
  /** By property: the outcomes of the oracles that look at all runs. Set when the last run has been made. */
  caseOutcomes: Record<string, Status>
  /** By property: its earliest failure, or else its earliest error. */
  findings: Record<string, Finding>
  /** The earliest run that ended in error. */
  fault?: Excerpt
  samples: Sample[]
}

/** Bring a case up to this many runs. */
export interface Order {
  tally: Tally
  upTo: number
}

export function emptyTally(testCase: Case): Tally {
  return { case: testCase, runs: [], caseOutcomes: {}, findings: {}, samples: [] }
}

/** Whether a run ended as the base's run did whose responses it was given. */
function repeatsBase({ before, outcomes }: RunRecord): boolean {
  return before !== undefined && Object.entries(outcomes).every(([id, status]) => (before[id] ?? status) === status)
}

/** Whether all the runs of a case repeat the base's. They are no new samples, and show that nothing changed. */
export function isRepeat({ runs }: Tally): boolean {
  return runs.length > 0 && runs.every(repeatsBase)
}
