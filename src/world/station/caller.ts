import type { Case } from '../../domain/case.ts'
import type { JsonObject } from '../../domain/json.ts'
import type { AttemptWorld } from '../attempt-world.ts'

export const RUN_HEADER = 'x-passband-run'
export const WORLD_HEADER = 'x-passband-world'

/** Who a request to a station comes from. */
export interface Caller {
  /** The cases that its process serves. */
  cases: Case[]
  /** The runs that it may belong to: one, unless none is under way or a service did not say which. */
  worlds: AttemptWorld[]
  /** Told of a call of a tool while no run is under way. */
  calledLate(tool: string): void
}

/** As `runOf`, for a call of this tool. */
export function runOfCall(caller: Caller, tool: string): AttemptWorld | string {
  if (caller.worlds.length === 0) caller.calledLate(tool)
  return runOf(caller)
}

/** The caller's run, or why there is none. If it is one of several, all of them fail: each trace might lack a call. */
export function runOf({ worlds }: Caller): AttemptWorld | string {
  const [only] = worlds
  if (!only) return 'No run is under way at this address.'
  if (worlds.length === 1) return only
  const message =
    `The service called a tool or the model during several runs at once, and did not say for which. Pass the request's ` +
    `\`${RUN_HEADER}\` header on, or use the address in \`${WORLD_HEADER}\`, or set the target's \`concurrency\` to 1.`
  for (const world of worlds) world.fail({ kind: 'unavailable', message })
  return message
}

export interface ListedTool {
  name: string
  description?: string
  parameters: JsonObject
}

/** The run's tools. A client that lists them when it starts, outside any run, gets those of all its cases. */
export function toolsOf({ cases, worlds }: Caller): ListedTool[] {
  const sources = worlds.length === 1 ? worlds.map((world) => world.case) : cases
  const tools = new Map(sources.flatMap((testCase) => Object.entries(testCase.tools)))
  return [...tools].map(([name, { description, parameters }]) => ({
    name,
    description,
    parameters: { type: 'object', properties: {}, ...parameters },
  }))
}
