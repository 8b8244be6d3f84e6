import type { Idle } from './property.ts'
import type { FloorRow, MetricRow, Reason, TestName } from './decision.ts'
import type { Notice } from './notice.ts'

type Blocks<Kind, Data> = { kind: Kind; verdict: 'block' } & Data
type Errs<Kind, Data> = { kind: Kind; verdict: 'error' } & Data
type Warns<Kind, Data = unknown> = { kind: Kind; verdict?: undefined } & Data

/** At least one. Where they have an order, the worst is first. */
export type Some<T> = readonly [T, ...T[]]

/** `detail` is raw text from the first of them. */
interface OfCases {
  cases: readonly string[]
  detail?: string
}

interface ErroredRuns extends OfCases {
  errors: number
  runs: number
  crashed: boolean
}

interface ErroredChecks {
  properties: Some<{ id: string; errors: number; runs: number }>
  case_id?: string
  detail?: string
}

type Falls = { tests: Some<TestName & { drop: number }> }
type Tests = { tests: Some<TestName> }
type Slices = { slices: readonly string[] }
type Cluster = { count: number; examined: number }

/**
 * What a job found out, as data. A member with a `verdict` is a reason, and one without is a warning. To add one, add
 * it here, and its words to `report/words/findings.ts`.
 */
export type KnownFinding =
  | Blocks<'violation', { properties: readonly string[]; cases: readonly string[] }>
  | Blocks<'floor', { floors: Some<FloorRow> }>
  | Blocks<'regression', Falls>
  | Blocks<'case_regression', Falls>
  | Blocks<'metric_regression', { metrics: Some<MetricRow> }>
  | Blocks<'recheck_violation', OfCases & { properties: readonly string[] }>
  // Missing evidence
  | Errs<'unmeasured_metric', { metrics: readonly string[] }>
  | Errs<'lost_metric', { metric: string; cases: string[] }>
  | Errs<'uncompared', OfCases & { why: string }>
  | Errs<'base_fails_too', Tests>
  | Errs<'nothing_stored', { unsound: number }>
  | Errs<'no_completed_run', OfCases & { cause: 'unrecorded' | 'transient' | 'crash' | 'unrun' }>
  | Errs<'unavailable', OfCases & { acceptable: boolean }>
  | Errs<'budget_too_small', OfCases & { needed: number }>
  | Errs<'budget_amid_evidence', Tests>
  | Errs<'unchecked_invariant', OfCases & { properties: readonly string[] }>
  | Errs<'error_rate', ErroredRuns & { limit: number }>
  | Errs<'check_error_rate', ErroredChecks & { limit: number }>
  | Errs<'unchecked_slice', OfCases & { tests: Some<TestName & { errors: number; runs: number }> }>
  | Errs<'unchecked_floor', { names: readonly string[] }>
  | Warns<'unrun_excused', OfCases>
  | Warns<'errored_runs', ErroredRuns>
  | Warns<'errored_checks', ErroredChecks>
  // The baseline
  | Warns<'recheck_failed', { why: string }>
  | Warns<'uncompared_accepted', OfCases & { why: string }>
  | Warns<'outdated_baseline', OfCases & { why: string }>
  | Warns<'metric_not_compared', { metrics: readonly string[] }>
  | Warns<'damaged_runs', { detail: string }>
  | Warns<'runs_not_stored', { detail: string }>
  | Warns<'stale_baseline', Tests>
  | Warns<'old_baseline', { days: number; cases: number | 'all' }>
  | Warns<'thin_baseline', { cases: number; fewest: number; wanted: number }>
  | Warns<'small_baseline', { cases: number; fewest: number; wanted: number; recorded: boolean }>
  | Warns<'not_compared', OfCases>
  | Warns<'fingerprint_changed', { name: string; before: string; now: string }>
  | Warns<'model_changed', { before: string | null; now: string | null; cost_usd?: { before: number; now: number } }>
  // Reuse
  | Warns<'code_made_it', OfCases>
  | Warns<'volatile_requests', { detail: string; pattern: string }>
  | Warns<'prompt_unreached', { paths: readonly string[] }>
  // How much a pass says
  | Warns<'budget_ended', { open: number | 'baseline' }>
  | Warns<'below_min_drop', Tests & { min_drop: number }>
  | Warns<'underpowered', Slices & { drop: number }>
  | Warns<'cannot_block_alone', OfCases>
  | Warns<'cached_runs', { cases: number; sign: 'sped_up' | 'varied_before' }>
  // The suite
  | Warns<'waiver_expired', { waivers: Some<{ property: string; until: string }> }>
  | Warns<'noisy_guard', { properties: Some<string>; chance: number }>
  | Warns<'noisy_floors', { worst: TestName; chance: number }>
  | Warns<'floor_not_checked', Slices>
  | Warns<'unenforced_floor', OfCases & { properties: readonly string[] }>
  | Warns<'thin_floor', { floors: Some<FloorRow> }>
  | Warns<'could_not_fail', { properties: Some<{ id: string; why: Idle }> }>
  | Warns<'fail_together', { properties: readonly string[]; runs: number; cases: number }>
  | Warns<'failures_in_wording', Cluster>
  | Warns<'failures_in_substance', Cluster>

/** Targets, oracles and the suite's loader word their own notices, and so does a stored shard or plan. */
export type JobFinding = KnownFinding | Reason | (Notice & { verdict?: undefined })

export function isSome<T>(items: readonly T[]): items is Some<T> {
  return items.length > 0
}
