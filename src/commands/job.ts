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
  /** The file that `baseline` was read from, if it is the project's own. */
  baselineFile?: string
  /** These two give the path of a store of runs, if there is one. They are called only when it is needed. */
  baselineRuns?(): Promise<string | undefined>
  earlierRuns?(): Promise<string | undefined>
  /** In a job that gates a change: the commit that the change is made to. */
  baseCommit?: string
  /** Whether a request that a stored run has made is given that run's response. */
  reuse?: boolean
  /** Whether to go on with the job that was interrupted in `out`. Undefined where none can be, as on a CI runner. */
  resume?: boolean
  /** Names work other than a gate's, such as a comparison, so that only the same work resumes it. */
  task?: string
  /** Once it aborts, the job ends as it does when its budget has. */
  wrapUp?: AbortSignal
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
