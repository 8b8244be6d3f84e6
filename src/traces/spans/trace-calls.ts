import { canonicalJson } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'
import type { Call, Message } from '../message.ts'
import type { Exchange, ToolStep } from './span.ts'
import { innermost, type Placed } from './trace-steps.ts'

interface Requested extends Call {
  atMs: number
}

/** A trace's calls in order, each once, from what the models asked for and what the tools' own spans say. */
export function traceCalls(
  exchanges: Placed<Exchange>[],
  tools: Placed<ToolStep>[],
): { calls: ToolCall[]; withoutArguments: string[] } {
  const requested = new Set(requestedIn(exchanges))
  const withoutArguments: string[] = []
  const taken: Placed<ToolStep>[] = []
  const timed = tools
    .filter((tool) => !isRepeat(tool))
    .flatMap((tool) => {
      const request = requestOf(tool, [...requested])
      if (!request && taken.some((other) => isTwin(other, tool))) return []
      taken.push(tool)
      if (request) requested.delete(request)
      const args = request?.arguments ?? tool.arguments
      if (args === undefined) withoutArguments.push(tool.name)
      return {
        atMs: tool.span.startMs,
        call: { ...executed(tool, args ?? {}), ...(args === undefined && { arguments_unknown: true }) } as ToolCall,
      }
    })

  const answers = exchanges
    .flatMap(({ input, output }) => [...input, ...output])
    .filter((message) => message.role === 'tool')
  for (const { id, name, arguments: args, atMs } of requested) {
    const answer = id === undefined ? undefined : answers.find((message) => message.id === id)
    timed.push({ atMs, call: { name, arguments: args, result: answer?.result, error: answer?.error } })
  }
  return { calls: timed.toSorted((a, b) => a.atMs - b.atMs).map(({ call }) => call), withoutArguments }
}

function requestedIn(exchanges: Placed<Exchange>[]): Requested[] {
  const answering = innermost(exchanges.filter(({ output }) => output.length > 0))
  const requested = answering.flatMap(({ output, span }) => callsIn(sinceTheUser(output), span.endMs))
  // Outer spans and later prompts repeat those calls, not always under the same id. They count for what they add.
  for (const { input, output, span } of exchanges) {
    const unmatched = requested.map(identityOf)
    for (const call of [...callsIn(sinceTheUser(input), span.startMs), ...callsIn(sinceTheUser(output), span.endMs)]) {
      const at = unmatched.indexOf(identityOf(call))
      if (at >= 0) unmatched.splice(at, 1)
      else if (call.id === undefined || !requested.some(({ id, name }) => id === call.id && name === call.name))
        requested.push(call)
    }
  }
  return requested
}

function callsIn(messages: Message[], atMs: number): Requested[] {
  return messages.flatMap((message) =>
    message.role === 'assistant' ? message.calls.map((call) => ({ ...call, atMs })) : [],
  )
}

function identityOf({ name, arguments: args }: Call): string {
  return canonicalJson([name, args])
}

/** What came before the user's last message belongs to earlier traces. */
function sinceTheUser(messages: Message[]): Message[] {
  return messages.slice(messages.findLastIndex(({ role }) => role === 'user') + 1)
}

/** A second span for the same call, as when a framework and an MCP client both record it. */
function isRepeat(tool: Placed<ToolStep>): boolean {
  const [parent] = tool.within
  return parent?.kind === 'tool' && parent.name === tool.name && (tool.id === undefined || tool.id === parent.id)
}

/** Two instrumentations record one call side by side, each under its own name. */
function isTwin(one: Placed<ToolStep>, other: Placed<ToolStep>): boolean {
  const overlap = one.span.startMs < other.span.endMs && other.span.startMs < one.span.endMs
  const isSameId = (one.id ?? other.id) === (other.id ?? one.id)
  return (
    one.name === other.name &&
    isSameId &&
    (one.id !== undefined && one.id === other.id ? overlap : overlap && one.span.name !== other.span.name)
  )
}

function requestOf(tool: ToolStep, requested: Requested[]): Requested | undefined {
  const named = requested.filter(
    ({ name, id }) => name === tool.name && (id === undefined || tool.id === undefined || id === tool.id),
  )
  return named.find((call) => canonicalJson(call.arguments) === canonicalJson(tool.arguments)) ?? named[0]
}

function executed({ name, result, span }: Placed<ToolStep>, args: ToolCall['arguments']): ToolCall {
  const latencyMs = Math.round((span.endMs - span.startMs) * 10) / 10
  return { name, arguments: args, result, error: span.error, latency_ms: latencyMs >= 0 ? latencyMs : undefined }
}
