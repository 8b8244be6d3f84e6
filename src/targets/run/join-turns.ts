import { asText, type Json } from '../../domain/json.ts'
import { addUsage, distinctPrompts, type Reply, type ToolCall } from '../../domain/reply.ts'
import type { TextMessage } from '../../domain/request.ts'
import type { Turn } from '../../domain/run.ts'
import { callsOf, readConversation } from '../../traces/conversation.ts'
import type { Message } from '../../traces/message.ts'
import { messageList } from '../../traces/native/message-list.ts'
import { INFERRED, type ReadReply } from '../../traces/native/with-account.ts'

/** The texts of a conversation so far. A turn that failed has no answer. */
export function textsOf(turns: Turn[]): TextMessage[] {
  return turns.flatMap(({ user, output }): TextMessage[] => [
    { role: 'user', content: user },
    ...(output === undefined ? [] : [{ role: 'assistant', content: asText(output) } as const]),
  ])
}

/**
 * The place of this turn's message among some messages. The application may have wrapped or rewritten it, and may add
 * user messages of its own. Failing its words, it is the first of the user's since the last finished answer.
 */
function askedAt(messages: Json[], user: string): number {
  const read = messages.map((message) => readConversation([message]))
  const lastUser = (fits: (text: string) => boolean): number =>
    read.findLastIndex((parts) => parts.some((part) => part.role === 'user' && fits(part.text)))
  const worded = [lastUser((text) => text === user), lastUser((text) => text.includes(user))].find((at) => at >= 0)
  if (worded !== undefined) return worded
  const isAnswer = (parts: Message[]): boolean =>
    parts.length > 0 && parts.every((part) => part.role === 'assistant' && part.calls.length === 0)
  const lastAsked = lastUser(() => true)
  return read.findLastIndex((parts, at) => at < lastAsked && isAnswer(parts)) + 1
}

/**
 * An application that answers with its whole history repeats the calls of earlier turns, which must count once.
 * `earlier` are those that it reported itself: the trace may hold more, which its history never did.
 */
export function withoutEarlierCalls(reply: Reply, user: string, earlier: ToolCall[]): Reply {
  const { messages, tool_calls: calls } = reply
  if (!messages || !calls?.length || earlier.length === 0) return reply
  if (callsOf(readConversation(messages)).length !== calls.length) return reply
  const before = callsOf(readConversation(messages.slice(0, askedAt(messages, user))))
  const known = earlier.slice(-before.length)
  const isRepeat = before.every(({ name }, index) => known[index]?.name === name)
  return isRepeat ? { ...reply, tool_calls: calls.slice(before.length) } : reply
}

/** Its earlier tokens and finish reasons must count once too, where they are read from the messages. */
export function withoutEarlierUsage(reply: ReadReply, user: string): ReadReply {
  const inferred = reply[INFERRED]
  if (!inferred || !reply.messages) return reply
  const asked = askedAt(reply.messages, user)
  if (asked === 0) return reply
  const { usage, finishReasons } = messageList(reply.messages.slice(asked))
  return {
    ...reply,
    ...(inferred.usage && usage && { usage }),
    ...(inferred.finishReasons && finishReasons && { finish_reasons: finishReasons }),
  }
}

function all<Item>(turns: Turn[], pick: (turn: Turn) => Item[] | undefined): Item[] | undefined {
  return turns.some(pick) ? turns.flatMap((turn) => pick(turn) ?? []) : undefined
}

/** A conversation as one reply: the last output and state, and all the calls, documents and events. */
export function joinTurns(turns: Turn[]): Reply & { turns: Turn[]; latency_ms: number } {
  const documents = all(turns, (turn) => turn.context)
  const fingerprints = turns.flatMap(({ fingerprint }) => Object.entries(fingerprint ?? {}))
  const parts = {
    output: turns.at(-1)?.output,
    messages: textsOf(turns).map((message) => ({ ...message })),
    tool_calls: all<ToolCall>(turns, (turn) => turn.tool_calls),
    context: documents && [
      ...new Map(documents.map((document) => [`${document.id}\n${document.text}`, document])).values(),
    ],
    state: turns.findLast((turn) => turn.state !== undefined)?.state,
    events: all(turns, (turn) => turn.events),
    http_status: turns.at(-1)?.http_status,
    finish_reasons: all(turns, (turn) => turn.finish_reasons),
    prompts: turns.some(({ prompts }) => prompts)
      ? distinctPrompts(turns.flatMap(({ prompts = [] }) => prompts))
      : undefined,
    usage: turns.map((turn) => turn.usage).reduce(addUsage, undefined),
    fingerprint: fingerprints.length > 0 ? Object.fromEntries(fingerprints) : undefined,
  } satisfies Reply
  const present: Reply = Object.fromEntries(Object.entries(parts).filter(([, value]) => value !== undefined))
  return { ...present, turns, latency_ms: roundMs(turns.reduce((sum, turn) => sum + (turn.latency_ms ?? 0), 0)) }
}

export function roundMs(ms: number): number {
  return Math.round(ms * 10) / 10
}
