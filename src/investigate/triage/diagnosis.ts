import type { Case } from '../../domain/case.ts'
import type { Property } from '../../domain/property.ts'
import type { CheckedRun } from '../../domain/run.ts'

/** In the order in which they are looked for. */
export const CAUSES = ['none', 'evaluator', 'application', 'environment', 'input', 'oracle', 'product'] as const
export type Cause = (typeof CAUSES)[number]

/** One way in which the runs of a case went wrong, with the runs that did and did not. */
export interface Symptom {
  /** A property failed; a property could not be checked; the target crashed; a transient fault outlasted its retries. */
  kind: 'failure' | 'unchecked' | 'crash' | 'transient'
  case: Case
  property?: Property
  failing: CheckedRun[]
  passing: CheckedRun[]
}

export interface Variant {
  runs: number
  failed: number
  /** Its facts and tools, in words. */
  substance: string
  example: string
  /** If some of its runs failed and others passed. */
  passing_example?: string
}

/** What one experiment showed. */
export interface Experiment {
  name: string
  /** Whether it could be made. If not, `result` says why. */
  made: boolean
  result: string
  /** Set if it found the cause. */
  found?: { cause: Cause; summary: string; next_step: string }
  p_value?: number
}

export interface Diagnosis {
  symptom: Symptom['kind']
  property?: string
  failed: number
  runs: number
  /** What the first failing run showed. */
  example?: string
  /** Null if the runs hold no evidence to name one by. */
  cause: Cause | null
  summary: string
  next_step: string
  evidence: { experiment: string; result: string; p_value?: number }[]
  not_made: { experiment: string; reason: string }[]
  variants: Variant[]
}
