import type { Baseline } from '../domain/baseline.ts'
import type { Reason, Regression } from '../domain/decision.ts'
import type { Notice } from '../domain/notice.ts'
import type { Problem } from '../domain/problem.ts'
import type { Origin, Result } from '../domain/result.ts'
import type { SelectionRequest } from '../domain/selection.ts'
import type { Writer } from '../redaction/writer.ts'

export interface JobOptions {
  /** The folder for the job's files. */
  out: string
  selection: SelectionRequest
  baseline?: Baseline
  /** Default: random. */
  seed?: number
  /** At least this many runs of each selected case. */
  runs?: number
  origin?: Origin
  /** The label by which a maintainer lets regressions through. */
  acceptedBy?: string
  /** The regressions that the label lets through. Default: all. */
  accepted?: Regression[]
  /** The job gets no secrets, as on a fork. */
  withoutSecrets?: boolean
  moveAnchor?: boolean
  /** Writes the cases' recordings. */
  record?: boolean
  /** What the entry found out, for the result. A reason makes the verdict `block` or `error`. */
  warnings?: Notice[]
  reasons?: Reason[]
  earlierViolations?: Result['earlier_violations']
}

export interface Job {
  /** With secrets masked. */
  result: Result
  exitCode: 0 | 1 | 3
  writer: Writer
  /** The reports that could not be written. They do not change the verdict. */
  unwritten: Problem[]
}
