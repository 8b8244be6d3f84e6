import type { Case } from './case.ts'
import type { SelectionReason } from './result.ts'

/** The changed paths, from the repository's root and with both names of a rename; or why there is no full list. */
export type Changes = { paths: string[] } | { unknown: string }

export interface SelectionRequest {
  changes?: Changes
  cases?: string[]
  slices?: string[]
  /** Cases that run whatever has changed. Those that no longer exist are passed over. */
  pending?: string[]
  /** With `pr`, a case of the tier `scheduled` runs only if its own file changed, or if it is named. */
  tier: 'pr' | 'scheduled'
}

export interface Selection {
  /** In the suite's order. */
  cases: Case[]
  reasons: SelectionReason[]
}
