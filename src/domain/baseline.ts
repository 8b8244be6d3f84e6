import type { Sample } from './excerpt.ts'
import type { Json } from './json.ts'
import type { TrendPoint } from './result.ts'
import type { RunRecord, Status } from './run.ts'

export interface PooledCase {
  hash: string
  property_hashes: Record<string, string>
  /** Oldest first. A run from before a property was added or changed has no outcome for it. */
  runs: RunRecord[]
  caseOutcomes: Record<string, Status>
  samples: Sample[]
  /** The case's `environment`, flattened: `model`, `parameters.temperature` and so on. */
  environment: Record<string, string>
  updated_at: string
  /** In a job that is still making or checking the base's runs: how many there will be at most. */
  growsTo?: number
  /** This job made them all. */
  today?: boolean
}

export interface Pool {
  commit?: string
  created_at: string
  cases: Map<string, PooledCase>
}

/** A calibration that met its `min_agreement`. `hash` covers the property's definition and its labels. */
export interface StoredCalibration {
  hash: string
  items: number
  agreed: number
  flips: number
}

/** The pooled runs of the base branch. */
export interface Baseline extends Pool {
  suite: string
  branch?: string
  /** The cases that the next baseline job must run, whatever has changed. */
  pending: string[]
  /** By name: a digest of each of the suite's own metrics. */
  metric_hashes: Record<string, string>
  /** The suite as it was, for telling what a change does to it. */
  snapshot: Json
  /** The pinned pool that slow erosion is measured from. */
  anchor?: Pool
  trend: TrendPoint[]
  calibrations?: StoredCalibration[]
}
