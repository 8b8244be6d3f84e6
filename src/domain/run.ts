import type { Json } from './json.ts'
import type { Reply, ToolCall, Usage } from './reply.ts'
import type { Document } from './request.ts'

/**
 * A `crash` is the application's doing, and fails the run's distributional properties. A `transient` fault that
 * outlasted its retries, and a run that was `unavailable` (no secret, no recording), are left out of the rates.
 */
export type FaultKind = 'crash' | 'transient' | 'unavailable'

export interface Fault {
  kind: FaultKind
  message: string
  /** A traceback, the end of what the target printed, or a difference. */
  detail?: string
}

/** An attempt that failed and was retried. */
export interface Retry {
  message: string
  waited_ms: number
  /** The calls that the attempt is known to have made. */
  tool_calls?: ToolCall[]
  /** The turns of a conversation, up to the one that failed. */
  turns?: Turn[]
}

/** One exchange of a conversation. Its `tool_calls` are those of this turn alone. */
export interface Turn extends Reply {
  user: string
  latency_ms?: number
}

/**
 * One request answered, or one whole conversation: the last output, and all the calls. If it ended in an `error`, the
 * reply's keys hold what is known to have happened before.
 */
export interface Run extends Reply {
  case_id: string
  run: number
  seed: number
  turns?: Turn[]
  latency_ms?: number
  retries?: Retry[]
  error?: Fault
  /** The stored run whose responses it was given. `whole`: it was given no others. */
  reused?: { of: string; whole: boolean }
}

export type Status = 'pass' | 'fail' | 'error'

export interface Outcome {
  status: Status
  /** One sentence on what was expected and what was found. A pass may have none. */
  evidence?: string
  expected?: string
  observed?: string
  /** More evidence, on several lines: a difference, or a judge's reasoning. */
  detail?: string
  /** The turn that decided, from 1. */
  turn?: number
}

/** The run of a relation's changed request. */
export interface FollowUp extends Run {
  /** What was changed, in words. */
  change: string
  /** The parts of the request that were changed, for the reports. */
  given?: CheckedRun['given']
}

/** A line of `runs.jsonl`. It is also a valid line for a `recorded` target. */
export interface CheckedRun extends Run {
  /** By property. One that was not checked on this run, such as a skipped judge, is absent. */
  outcomes: Record<string, Outcome>
  /** By property: the value that this run gives an oracle which looks at all runs of a case. */
  observed?: Record<string, Json>
  claims?: Record<string, Json>
  /** `output_chars`, `latency_ms`, `tokens`, `cost_usd` and `tool_calls` where known, and the suite's own. */
  metrics: Record<string, number | string>
  follow_ups?: Record<string, FollowUp>
  /** On a case's first run: what the case gives the target, for the reports. */
  given?: { input?: Json; context?: Document[] }
  /** What judges, extractors and embeddings used to check this run. */
  check_usage?: Usage
}

/** What memory and the baseline keep of a run. */
export interface RunRecord extends Pick<Run, 'reused'> {
  /** Names it in a store of runs. */
  id?: string
  run: number
  outcomes: Record<string, Status>
  error?: FaultKind
  metrics: Record<string, number | string>
  /** The names of the tools called, in order. Absent if the run has no trace. */
  route?: string[]
  fingerprint?: Record<string, string>
  retries?: number
  /** The run with its follow-ups and checks. Absent if unknown. */
  spent_usd?: number
  /** If it was given all the responses of one of the base's runs: that run's outcomes. */
  before?: Record<string, Status>
}

/** Whether it ended in error, or any of its checks did not pass. */
export function hasFailed({ error, outcomes }: CheckedRun): boolean {
  return error !== undefined || Object.values(outcomes).some(({ status }) => status !== 'pass')
}
