import path from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Result } from './domain/result.ts'
import type { RunOptions } from './library/run-options.ts'

export type { Json, JsonObject } from './domain/json.ts'
export type { Observation } from './domain/observation.ts'
export { UsageError, type Problem } from './domain/problem.ts'
export type { Reply, ToolCall, Usage } from './domain/reply.ts'
export type { Document, Environment, Request } from './domain/request.ts'
export type { Result } from './domain/result.ts'
export type { World } from './domain/world.ts'
export { defineOracle, type OracleAnswer, type OracleDefinition } from './library/define-oracle.ts'
export { defineTarget, type TargetFunction } from './library/define-target.ts'
export type { RunOptions } from './library/run-options.ts'

/** Does what `passband run` does. A `block` or an `error` is the result's `verdict`; an unusable suite is a `UsageError`. */
export async function runSuite(options: RunOptions = {}): Promise<Result> {
  return (await import('./library/run-job.ts')).runFromOptions('check', options, runtimeDir())
}

/** Does what `passband baseline` does: the same as `runSuite`, and it writes `baseline.json` in `out`. */
export async function recordBaseline(options: RunOptions = {}): Promise<Result> {
  return (await import('./library/run-job.ts')).runFromOptions('baseline', options, runtimeDir())
}

function runtimeDir(): string {
  return path.dirname(fileURLToPath(import.meta.url))
}
