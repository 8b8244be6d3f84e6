import type { SliceRow } from './decision.ts'
import type { Excerpt } from './excerpt.ts'

export interface MetricSummary {
  /** The mean of the cases' means. */
  value: number
  /** From the reference, case by case. */
  difference?: { value: number; interval: [number, number] | null; status: 'higher' | 'lower' | 'steady' }
}

export interface FlippedCase {
  case_id: string
  passed: number
  runs: number
  reference: { passed: number; runs: number }
}

export interface ComparedSide {
  name: string
  runs: number
  errors: number
  first_error?: string
  /** As in `result.json`, with the reference as `baseline`. `steady` is too close to call. */
  slices: SliceRow[]
  /** By invariant: the runs that violated it. */
  violations: Record<string, number>
  metrics: Record<string, MetricSummary>
  /** The cases whose rate differs from the reference's by a half or more, the worst first. */
  flipped: FlippedCase[]
  /** The reference's cases that it has no outcome for. */
  missing_cases: number
  /** If it is too close to call: the runs of each case that would probably show a difference of the size seen. */
  runs_to_settle?: number
}

/** `comparison.json`. */
export interface SideComparison {
  format: 1
  alpha: number
  /** Absent if no run was made. */
  seed?: number
  budget_ended: boolean
  /** The first is the reference. */
  sides: ComparedSide[]
}

/** A case's typical reply on each side. */
export interface CaseReplies {
  case_id: string
  input?: string
  sides: { passed: number; runs: number; reply?: Excerpt }[]
}
