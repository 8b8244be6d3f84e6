import type { Case } from '../domain/case.ts'
import type { Json } from '../domain/json.ts'
import type { Notice } from '../domain/notice.ts'
import type { Reply } from '../domain/reply.ts'
import type { Request } from '../domain/request.ts'
import type { Fault, Run } from '../domain/run.ts'
import type { Tape } from './replay/tape.ts'

export interface Attempt {
  case: Case
  run: number
  seed: number
  tape?: Tape
}

/** What one attempt at a run can reach: its tools, its clock and its model. */
export interface RunWorld {
  /** Rejects with a `ToolError`. */
  readonly tool: (name: string, args?: Json) => Promise<Json>
  /** What `world.now()` gives. It is also the `environment.clock` of what `request` returns. */
  readonly clock?: string
  /** The request as the target should get it. Called before each turn. */
  request(request: Request): Request
  /** For the `model` target. Absent unless the case has a gateway, a recording or a tape. */
  readonly fetch?: typeof fetch
  /** Adds what the world saw since the last call. Called after each turn, and with `{}` after a failure. */
  complete(reply: Reply): Reply
  /** Ends the run, whatever the application made of it. If it is set from the start, the target must not be called. */
  readonly fault?: Fault
  /** The application's fault as the world knows it: a simulated one is a crash, and a provider's 429 is transient. */
  blame(fault: Fault): Fault
  /** Called once: with the run after its last attempt, and with nothing after an attempt that will be retried. */
  end(run?: Run): void
}

/** The loopback address of one child process, command or service. */
export interface Station {
  /** Goes over the job's environment and `target.env`. */
  env: Record<string, string>
  /** For a process that makes one run at a time: the run that it is making. */
  attach(world: RunWorld | undefined): void
  /** For a service that makes several at once: the headers for this run's requests. It holds until `world.end`. */
  admit(world: RunWorld): Record<string, string>
  close(): Promise<void>
}

/** By case: the simulated tools that it called after it had replied. */
export type LateCalls = ReadonlyMap<string, ReadonlySet<string>>

export interface Worlds {
  readonly lateCalls: LateCalls
  calledLate(caseId: string, tool: string): void
  begin(attempt: Attempt): RunWorld
  /** A station that serves every case with this case's target, if any of them needs one. */
  station(testCase: Case): Promise<Station | undefined>
  warnings(): Notice[]
  /** Writes the recordings, unless the job was cancelled. */
  close(): Promise<void>
}
