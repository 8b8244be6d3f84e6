import type { Json } from '../domain/json.ts'

// A worker and its parent exchange these as lines of JSON. The Python worker speaks the same.

/** What is known of an error in the user's code. */
export interface Thrown {
  message: string
  /** Trimmed to the user's frames. */
  trace?: string
  /** An HTTP status on the error or on one of its causes, and the headers that say when to try again. */
  status?: number
  headers?: Record<string, string>
  /** The names that the error and its causes go by, such as `overloaded_error`. */
  codes?: string[]
  /** A connection was refused or reset. Holds the words of the error that said so. */
  connection?: string
  /** The address that was called, where the error knows it. */
  url?: string
}

export interface ToolError {
  message: string
  status?: number
  code?: string
}

export interface WorldSpec {
  clock_ms?: number
  /** Set if the case has simulated tools, whose late calls are then looked for. */
  case_id?: string
  /** In a shared process: the headers by which the run's requests to the gateway say whose they are. */
  headers?: Record<string, string>
}

/** In a shared process, each message names its `call`, and calls overlap. */
export type ToWorker = { call?: number } & (
  | { type: 'load'; key: string; file: string; name?: string }
  | { type: 'call'; key: string; args: unknown[]; world?: WorldSpec }
  | { type: 'answer'; id: number; value?: Json; error?: ToolError }
)

export type FromWorker = { call?: number } & (
  | { type: 'loaded' }
  | { type: 'missing'; names: string[] }
  | { type: 'returned'; value?: Json; ms: number }
  /** After a `fatal` error, one that no call was waiting for, the process exits. */
  | { type: 'threw'; error: Thrown; fatal?: boolean }
  /** The call was not begun: it had been queued behind one that was slow. */
  | { type: 'declined' }
  | { type: 'tool'; id: number; name: string; args: Json }
  /** A tool was called through the `world` of a run that had replied. */
  | { type: 'late'; case_id: string; name: string }
)
