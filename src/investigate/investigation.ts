import type { Effort } from './lab.ts'
import type { Written } from './write-output.ts'

export interface InvestigationOptions {
  out: string
  /** Default: random. */
  seed?: number
  /** The most runs. Each command has its default. */
  budget?: number
}

/** What a command has to tell. */
export interface Investigation {
  /** Redacted. */
  lines: string[]
  files: Written[]
  effort: Effort
  exitCode: 0 | 1 | 3
}
