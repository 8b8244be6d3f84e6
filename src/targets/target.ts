import type * as z from 'zod'
import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import type { Json, JsonObject } from '../domain/json.ts'
import type { Notice } from '../domain/notice.ts'
import type { Issue, Place } from '../domain/problem.ts'
import type { Reply } from '../domain/reply.ts'
import type { Request } from '../domain/request.ts'
import type { Run } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import type { TargetSpec } from '../domain/target.ts'
import type { Worker } from '../processes/worker.ts'
import type { RunWorld, Station } from '../world/world-types.ts'

export interface Answer {
  reply: Reply
  latencyMs: number
}

/** One attempt at a run. All the turns of a conversation go through one session. */
export interface Session {
  /** Keeps to the target's timeout. Throws a `FaultError`, or a `ReplyError`. */
  send(request: Request): Promise<Answer>
  /** After `send` has thrown: what is known to have happened in that turn. */
  partial?: Reply
  /** The process that makes this run, where the case's hooks in its language run too. */
  worker?: Worker
  end?(): void | Promise<void>
}

export interface OpenTarget {
  session(testCase: Case, world: RunWorld): Session | Promise<Session>
  warnings?(): Notice[]
  close?(): Promise<void>
}

export interface TargetContext {
  suite: Suite
  spec: TargetSpec
  host: Host
  /** The absolute working directory of its processes. */
  cwd: string
  /** Fills in the target's `prompt`, if it has one. */
  prompt?: (input: Json) => Request['prompt']
  /** Whether the job writes the cases' recordings. */
  record: boolean
  /** A new address of the simulated world, if this target's cases need one. */
  station(): Promise<Station | undefined>
  /** Tells the reader something, once for each message. */
  warn(notice: Notice): void
  /** Notes that a run of this case called a simulated tool after it had replied. */
  calledLate: (caseId: string, tool: string) => void
}

/** What a suite offers a target while it loads. */
export type SuiteView = Pick<Suite, 'dir' | 'models'>

export interface Inspection {
  issues: Issue[]
  /** Absolute. A change to one selects the cases that use the target. */
  files: string[]
  models: string[]
}

/** One of a team's own tests, which becomes a case. */
export interface ListedTest {
  id: string
  input: JsonObject
  slices: string[]
  place: Place
  /** It is marked to be skipped, on no condition. */
  isOff?: boolean
}

/** Where a target's tests are looked for and run. `dir` is the suite's folder. */
export interface TestPlace {
  spec: TargetSpec
  dir: string
  host: Host
}

interface Definition<Schema extends z.ZodType> {
  name: string
  /** Describe it, and each of its keys, with `.describe()`. */
  options: Schema
  /** Finds what the schema cannot, while the suite loads. Paths start below the target's own key. */
  inspect(options: z.output<Schema>, suite: SuiteView, spec: TargetSpec): Partial<Inspection>
  /** For a target that brings its own cases: its tests, while the suite loads. May throw a `UsageError`. */
  tests?(options: z.output<Schema>, place: TestPlace): Promise<ListedTest[] | undefined>
  /** A `UsageError` stops the job before the first run. A `FaultError` becomes the error of every run. */
  open?(options: z.output<Schema>, context: TargetContext): Promise<OpenTarget>
  /** Instead of `open`, for a target whose runs exist already: all the runs of these cases. */
  runs?(options: z.output<Schema>, cases: Case[], context: TargetContext): AsyncIterable<Run>
}

export type Target = Definition<z.ZodType>

export function defineTarget<Schema extends z.ZodType>(definition: Definition<Schema>): Target {
  return definition
}
