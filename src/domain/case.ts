import type { Json, JsonObject } from './json.ts'
import type { Place } from './problem.ts'
import type { Property } from './property.ts'
import type { Document, Environment } from './request.ts'
import type { Hooks, TargetSpec } from './target.ts'
import type { GatewaySpec, ToolSpec } from './world.ts'

/** The slice that every case is in. */
export const ALL = 'all'

export interface SamplingPolicy {
  runs: number
  max_runs: number
  baseline_runs: number
}

/** A case, with the suite's defaults and properties applied. */
export interface Case extends Hooks {
  id: string
  intent?: string
  /** Without `all`. */
  slices: string[]
  paths: string[]
  input?: Json
  turns?: string[]
  expected?: Json
  context?: Document[]
  environment: Environment
  allowed_variation: string[]
  tools: Record<string, ToolSpec>
  /** On the copy that a relation's follow-up runs, if its change took a tool away or altered one. */
  tools_changed?: true
  gateway?: GatewaySpec
  /** The suite's own object, unless the case replaces it. */
  target: TargetSpec
  properties: Property[]
  sampling_policy: SamplingPolicy
  tier: 'pr' | 'scheduled'
  on_regression?: 'block'
  metadata?: Json
  place: Place
  /** It is a row of a table, whose cells are all text. */
  is_row?: true
  /** With each number as it was typed, where that differs: `3.10`. For a check that searches for it as text. */
  typed?: Pick<Case, 'input' | 'expected'>
  /** The case as its file has it. */
  written: JsonObject
  /** The absolute paths of the files that it uses: its target's, its properties', its inputs and its recording. */
  files: string[]
  /** The `${NAME}` variables that it needs, and that are unset or empty. */
  missing_variables: { name: string; place: Place }[]
  /** Covers what the target is given. The case is compared with the baseline only while it is unchanged. */
  hash: string
  /** By property: covers its definition, and the parts of `expected` that it reads. */
  property_hashes: Record<string, string>
}
