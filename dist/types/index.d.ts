import type { Result } from './domain/result.js';
import type { RunOptions } from './library/run-options.js';
export type { Json, JsonObject } from './domain/json.js';
export type { Observation } from './domain/observation.js';
export { UsageError, type Problem } from './domain/problem.js';
export type { Reply, ToolCall, Usage } from './domain/reply.js';
export type { Document, Environment, Request } from './domain/request.js';
export type { Result } from './domain/result.js';
export type { World } from './domain/world.js';
export { defineOracle, type OracleAnswer, type OracleDefinition } from './library/define-oracle.js';
export { defineTarget, type TargetFunction } from './library/define-target.js';
export type { RunOptions } from './library/run-options.js';
/** Does what `passband run` does. A `block` or an `error` is the result's `verdict`; an unusable suite is a `UsageError`. */
export declare function runSuite(options?: RunOptions): Promise<Result>;
/** Does what `passband baseline` does: the same as `runSuite`, and it writes `baseline.json` in `out`. */
export declare function recordBaseline(options?: RunOptions): Promise<Result>;
declare global {
    interface AbortSignal {}
}
