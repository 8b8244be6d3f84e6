import type { Json } from './json.ts'

/** Set-up and tear-down, which run outside the timeout and the latency. */
export interface Hooks {
  setup?: Json
  teardown?: Json
}

/** A suite's or a case's `target`, with variables filled in and defaults applied. */
export interface TargetSpec {
  /** The key that names it: `module`, `python`, `command`, `http`, `model` or `recorded`. */
  kind: string
  /** The value of that key. */
  options: Json
  concurrency: number
  timeoutMs: number
  retries: number
  rateLimit?: { calls: number; perMs: number }
  cwd?: string
  env: Record<string, string>
  interpreter?: string
}
