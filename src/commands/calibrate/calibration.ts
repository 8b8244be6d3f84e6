import type { StoredCalibration } from '../../domain/baseline.ts'
import type { Reason } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Usage } from '../../domain/reply.ts'
import type { Spent } from '../../sampling/spend.ts'
import type { Interval } from '../../stats/counts.ts'
import type { Label } from './read-labels.ts'

export const CALIBRATION_FILE = 'calibration.json'
export const CALIBRATION_FORMAT = 1

export interface Agreement {
  items: number
  agreed: number
  /** A share of all items: a check that ended in error is no agreement. Intervals are 95% ones. */
  agreement: number
  agreement_interval: Interval
  /** Null if the labels and the oracle all say the same, or if the oracle said nothing. */
  kappa: number | null
  kappa_interval: Interval | null
  /** Labelled `pass` and failed; labelled `fail` and passed; and not checked. */
  false_accusations: number
  misses: number
  errors: number
  labelled: Record<Label, number>
}

export interface Disagreement {
  type: 'false_accusation' | 'miss' | 'error'
  line?: number
  id?: string
  output: string
  evidence?: string
  detail?: string
}

export interface SelfConsistency {
  repeats: number
  /** The items with two verdicts or more, and the share of them whose verdicts are all the same. */
  items: number
  share: number
  interval: Interval
  flips: number
  flipped_lines: number[]
}

/** For a comparison, which is asked in both orders. */
export interface PositionBias {
  pairs: number
  /** The pairs on which each order, taken alone, agrees with the label. */
  correct: [number, number]
  same_both_orders: number
  /** The pairs in which the judge picked a place, whichever reply stood there; and those that it left unanswered. */
  always_first: number
  always_second: number
  unanswered: number
  favours: 'first' | 'second' | null
  p_value: number
}

export interface LengthBias {
  /** Among replies with the same label: whether those that pass are longer or shorter. */
  favours: 'longer' | 'shorter' | null
  p_value: number
}

export interface Threshold {
  best: number
  /** The share of items that it gets wrong: of those that it was chosen on, and of those that it was not. */
  error: number
  held_out_error: number
  held_out_interval: Interval
}

/** `calibration.json`. A measure that does not apply to the oracle is absent. */
export interface Calibration extends Agreement {
  format: typeof CALIBRATION_FORMAT
  property: string
  oracle: string
  models: string[]
  min_agreement?: number
  kinds: { kind: string; items: number; agreed: number }[]
  disagreements: Disagreement[]
  self_consistency?: SelfConsistency
  position_bias?: PositionBias
  /** For a judge: the items with several documents, and those whose verdict changed when these were reversed. */
  document_order?: { items: number; changed: number }
  length_bias?: LengthBias
  threshold?: Threshold
  usage?: Usage
  warnings: Notice[]
}

/** What a job makes of the properties that name labels. */
export interface Calibrated {
  reasons: Reason[]
  warnings: Notice[]
  spent: Spent
  /** For the next baseline. */
  stored: StoredCalibration[]
}

/** `error` if checks that could not be made leave the measure open, and `block` if `min_agreement` is missed anyway. */
export function verdictOn({ items, agreed, errors, min_agreement: least }: Calibration): 'pass' | 'block' | 'error' {
  if (errors === items) return 'error'
  if (least === undefined || agreed / items >= least) return 'pass'
  return (agreed + errors) / items >= least ? 'error' : 'block'
}
