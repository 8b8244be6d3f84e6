import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import type { Fault } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import type { ToolSpec } from '../domain/world.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { callsNoModel } from './calls-no-model.ts'
import type { Notices } from './notices.ts'
import type { Player } from './replay/player.ts'
import type { Recordings } from './replay/recordings.ts'
import type { Tape } from './replay/tape.ts'
import type { PreparedTool } from './tools/prepare-tool.ts'

/** What all the runs of a job share. */
export interface SharedWorld {
  suite: Suite
  host: Host
  redactor: Redactor
  notices: Notices
  recordings: Recordings
  record: boolean
  /** Reaches a provider, through a proxy if there is one. */
  send: typeof fetch
  /** Settles for all the tools of a case at once, so that calls are answered in the order in which they came. */
  prepared(tools: Record<string, ToolSpec>): Promise<Map<string, PreparedTool>>
}

/** What the tools and the gateway of one attempt share. */
export interface Stage {
  job: SharedWorld
  case: Case
  player?: Player
  tape?: Tape
  /** The id of the conversation, which differs from run to run. */
  session?: string
  now(): Date
  /** The next place in the order of events. */
  tick(): number
  /** Ends the run with this fault, even if the application catches the error. The first one counts. */
  fail(fault: Fault): void
}

/** A case that records or replays has the gateway without asking. */
export function usesGateway({ gateway, environment }: Case, record: boolean): boolean {
  return gateway !== undefined || usesRecording({ environment }, record)
}

/** Whether Passband sees the case's calls of a live model, and so can give it stored responses. */
export function isReusable(testCase: Case): boolean {
  const { kind } = testCase.target
  return kind !== 'recorded' && (kind === 'model' || usesGateway(testCase, false)) && !callsNoModel(testCase)
}

export function usesRecording({ environment }: Pick<Case, 'environment'>, record: boolean): boolean {
  return environment.recording !== undefined && (record || (environment.mode ?? 'live') !== 'live')
}
