import { isObject, type Json } from '../domain/json.ts'
import type { Reply } from '../domain/reply.ts'
import { ReplyError } from './message.ts'
import { readReply } from './read-reply.ts'

/**
 * The calls that a failed attempt reported, even in a reply that is not understood as a whole. Nothing after the first
 * unreadable entry is taken: that entry may be the call which a later one needed.
 */
export function knownCalls(value: Json | undefined): Pick<Reply, 'tool_calls' | 'messages'> {
  const parts = isObject(value) ? value : {}
  const key = Array.isArray(parts.tool_calls) ? 'tool_calls' : 'messages'
  const reply = readable(value) ?? readableStart(key, parts[key])
  return reply?.tool_calls ? { tool_calls: reply.tool_calls, ...(reply.messages && { messages: reply.messages }) } : {}
}

function readableStart(key: string, entries: Json | undefined): Reply | undefined {
  if (!Array.isArray(entries)) return undefined
  const end = entries.findIndex((entry) => !readable({ [key]: [entry] }))
  const reply = readable({ [key]: end < 0 ? entries : entries.slice(0, end) })
  return reply?.tool_calls?.length ? reply : undefined
}

function readable(value: Json | undefined): Reply | undefined {
  try {
    return readReply(value)
  } catch (error) {
    if (error instanceof ReplyError) return undefined
    throw error
  }
}
