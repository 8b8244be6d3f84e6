import type { Case } from './case.ts'
import type { JsonObject } from './json.ts'
import type { ModelSpec } from './model.ts'
import type { Place } from './problem.ts'
import type { Property } from './property.ts'
import type { Hooks } from './target.ts'

/** The default of `gate.min_drop`. */
export const MIN_DROP = 0.03
/** The most fresh runs of a case on each commit, before a rate blocks. */
export const RECHECK_RUNS = 10

/** The levels of a metric that a judge scores, unless the suite names its own. */
export const JUDGE_LEVELS = ['low', 'medium', 'high']

/** How far a metric may move: by an amount in its own unit, or by a share of the base's value. */
export interface MetricLimit {
  way: 'drop' | 'rise'
  by: number
  relative: boolean
}

export interface GateSettings {
  alpha: number
  min_drop: number
  regressions: 'block' | 'warn'
  /** By default a regressed case blocks as a slice does, unless the change reshuffles. */
  cases?: 'block' | 'warn'
  reshuffles: 'block' | 'warn'
  metrics: Record<string, MetricLimit>
  existing_violations: 'block' | 'warn'
  max_error_rate: number
  floors: Record<string, number>
  /** A slice that could not show a drop of this size is called underpowered. Default: 0.25. */
  detect_drop: number
  /** Set: the suite vouches for the base's checkout, which `setup` prepares. False: a rate blocks with no look at it. */
  recheck?: false | { setup?: string; runs: number }
}

export interface Budget {
  runs?: number
  usd?: number
  minutes?: number
}

export interface Waiver {
  property: string
  case_id?: string
  slices?: string[]
  reason: string
  /** The last day on which it holds, as YYYY-MM-DD in UTC. */
  until: string
  place: Place
}

export interface SelectRule {
  paths: string[]
  slices: string[]
  cases: string[]
}

export interface RedactSettings {
  patterns: string[]
  /** Kinds of personal data, as the `pii` oracle names them. */
  kinds: string[]
  region?: string
}

/** A suite that has been read and found sound. */
export interface Suite extends Hooks {
  name: string
  /** The suite file, the folder that its file names are relative to, and the root that its globs start from. */
  file: string
  dir: string
  root: string
  cases: Case[]
  select: SelectRule[]
  ignore: string[]
  scope: string[]
  always: string[]
  gate: GateSettings
  budget: Budget
  waivers: Waiver[]
  claims: Record<string, JsonObject>
  metrics: Record<string, string | JsonObject>
  models: Record<string, ModelSpec>
  redact: RedactSettings
  /** The properties that the suite file gives to its cases. */
  properties?: Property[]
  /** The absolute paths of the files that every case depends on, such as the suite's set-up. */
  files?: string[]
  /** The absolute paths of the case files that hold no case. */
  emptyCaseFiles?: string[]
  /** The suite as its file has it. */
  written?: JsonObject
  /** The variables of `.env` and `.env.local` beside the suite file. `hostFor` hands them on. */
  env?: Record<string, string>
  /** Values that may appear in no file, log or comment. */
  secrets: string[]
  /** What is allowed but unwise, found while loading. */
  warnings: { kind: string; message: string; remedy?: string }[]
}
