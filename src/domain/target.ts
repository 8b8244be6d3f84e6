import type { Json } from './json.ts'

/** A command, or a function written `file#name`. Exactly one of the three is present. */
export interface Hook {
  command?: string | string[]
  module?: string
  python?: string
  interpreter?: string | string[]
  timeoutMs: number
  /** Runs that share this hook may overlap. */
  parallel?: boolean
}

/** Set-up and tear-down, which run outside the timeout and the latency: a suite's once a job, a case's once a run. */
export interface Hooks {
  setup?: Hook
  teardown?: Hook
}

/** A suite's or a case's `target`, with variables filled in and defaults applied. */
export interface TargetSpec {
  /** The key that names it: `module`, `python`, `command`, `http`, `model`, `tests` or `recorded`. */
  kind: string
  /** The value of that key. */
  options: Json
  concurrency: number
  /** Runs share this many processes. */
  processes?: number
  timeoutMs: number
  retries: number
  rateLimit?: { calls: number; perMs: number }
  cwd?: string
  env: Record<string, string>
  interpreter?: string | string[]
  /** A file, perhaps with `#2` for its second prompt. */
  prompt?: string
  /** For a team's own tests: the runner's arguments, and patterns of the tests that are invariants or no cases. */
  args?: string[]
  invariants?: string[]
  exclude?: string[]
}
