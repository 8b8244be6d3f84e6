import type { JsonObject } from './json.ts'
import type { Place } from './problem.ts'

export type Severity = 'blocking' | 'distributional'

/** The lowest acceptable share of passing runs for each case. */
export interface Floor {
  share: number
  /** The runs that it raises the case to. */
  runs: number
  /** As the user wrote it, such as `18/20`. */
  text: string
}

/** When no run can fail a property: always, while a case has one run, or until one of some tools (or any) is called. */
export type Idle = 'accepts_anything' | 'one_run' | { uncalled: string[] }

/** An oracle with a severity. One that the suite defines is a single object, shared by its cases. */
export interface Property {
  id: string
  severity: Severity
  /** A forbidden property holds when its oracle does not match. */
  forbidden: boolean
  enforce: boolean
  oracle: string
  /** As written: templates are not yet filled in, and defaults not applied. */
  options: JsonObject
  /** Whether each run has an outcome of its own, or a case's runs share one. */
  scope: 'run' | 'case'
  turn?: 'each' | 'last' | number
  require?: Floor
  /** Makes the property a relation: one key, the kind of change, with its options. */
  change?: JsonObject
  /** Labelled replies (an absolute path) that the oracle must agree with. */
  calibration?: { labels: string; min_agreement: number }
  /** The absolute paths of the files that it names. */
  files: string[]
  /** The entries of `models` that it calls. */
  models?: string[]
  /** Whether those models grade the reply. */
  graded?: boolean
  idle?: Idle
  /** Covers its definition: what a case's `property_hashes` cover, less `turn` and the parts of `expected`. */
  hash?: string
  place: Place
}

/** Whether the property's outcomes enter the rate `*`. */
export function isRated(property: Property): boolean {
  return property.severity === 'distributional' && property.enforce && property.scope === 'run'
}

export function isInvariant(property: Property): boolean {
  return property.severity === 'blocking' && property.enforce
}
