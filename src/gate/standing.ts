import type { Pool } from '../domain/baseline.ts'
import type { Acceptance, TestName } from '../domain/decision.ts'
import type { Suite, Waiver } from '../domain/suite.ts'
import type { Tally } from '../domain/tally.ts'
import type { Comparison } from './comparison.ts'
import type { Family } from './family.ts'

export interface GateInput {
  suite: Suite
  /** One for each selected case. The gate reads them as they grow. */
  tallies: Tally[]
  baseline?: Pool
  /** The waivers that the base has. They excuse a violation only as often as the base has it. */
  baseWaivers?: readonly Omit<Waiver, 'reason' | 'place'>[]
  job: 'check' | 'baseline'
  now: Date
}

/** A job as the gate sees it. */
export interface Standing extends GateInput {
  comparisons: Comparison[]
  family: Family
}

/** How the job ended. */
export interface Ending {
  budgetEnded: boolean
  accepted?: Acceptance
  /** The job got no secrets. If it is accepted too, cases whose runs were all `unavailable` are no error. */
  withoutSecrets?: boolean
  /** The flagged tests that the recheck did not confirm. */
  cleared?: readonly TestName[]
}
