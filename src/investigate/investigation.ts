import type { Effort } from './lab.ts'
import type { OutputFile } from './write-output.ts'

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
  files: OutputFile[]
  effort: Effort
  exitCode: 0 | 1 | 3
}
