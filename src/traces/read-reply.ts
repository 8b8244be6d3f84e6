import { asText, isObject, type Json, type JsonObject } from '../domain/json.ts'
import type { Reply, ToolCall } from '../domain/reply.ts'
import type { Document } from '../domain/request.ts'
import { callsOf, outputOf, readConversation } from './conversation.ts'
import { isFailure, notUnderstood, ReplyError } from './message.ts'
import { readCall } from './messages/chat.ts'
import { readUsage } from './read-usage.ts'

/** What a target returned, as a reply. Throws a `ReplyError` for a shape that is not understood. */
export function readReply(value: unknown): Reply {
  if (value === undefined)
    throw new ReplyError('The target returned nothing. Return the output, or an object with an output key.')
  if (!isObject(value) || !('output' in value || 'messages' in value || 'tool_calls' in value))
    return { output: value as Json }

  const reply = readEvidence(value)
  if (value.output !== undefined) reply.output = value.output
  if (given(value.tool_calls)) reply.tool_calls = listIn(value, 'tool_calls').map(readToolCall)
  if (given(value.messages)) {
    reply.messages = listIn(value, 'messages')
    const conversation = readConversation(reply.messages)
    reply.tool_calls ??= callsOf(conversation)
    const output = outputOf(conversation)
    if (!given(reply.output) && output !== undefined) reply.output = output
  }
  return reply
}

/** Python's `None` stands for an absent key. */
function given(value: Json | undefined): value is Exclude<Json, null> {
  return value !== undefined && value !== null
}

function listIn(reply: JsonObject, key: string): Json[] {
  const value = reply[key]
  if (!Array.isArray(value)) throw notUnderstood(`The reply's ${key}, which should be a list,`, value)
  return value
}

function readEvidence(value: JsonObject): Reply {
  const reply: Reply = {}
  if (given(value.context)) reply.context = listIn(value, 'context').map(readDocument)
  if (given(value.state)) reply.state = value.state
  if (given(value.events)) reply.events = listIn(value, 'events')
  if (typeof value.http_status === 'number') reply.http_status = value.http_status
  if (given(value.finish_reasons)) reply.finish_reasons = listIn(value, 'finish_reasons').map(asText)
  if (given(value.usage)) reply.usage = readUsage(value.usage)
  if (given(value.fingerprint)) reply.fingerprint = readFingerprint(value.fingerprint)
  return reply
}

function readToolCall(value: Json): ToolCall {
  const { name, arguments: args } = readCall(value)
  const { result, error, is_error: failed, latency_ms: latencyMs } = value as JsonObject
  const call: ToolCall = { name, arguments: args }
  if (result !== undefined) call.result = result
  if (isFailure(error)) call.error = error
  else if (failed === true) call.error = result ?? 'error'
  if (typeof latencyMs === 'number') call.latency_ms = latencyMs
  return call
}

function readDocument(value: Json, index: number): Document {
  const id = String(index + 1)
  if (typeof value === 'string') return { id, text: value }
  if (!isObject(value)) throw notUnderstood(`Document ${id} of the reply's context`, value)
  const text = value.text ?? value.content ?? value.page_content ?? value.pageContent
  if (!given(text) && !given(value.id))
    throw notUnderstood(`Document ${id} of the reply's context, which should have id and text,`, value)
  return { ...value, id: asText(value.id ?? id), text: asText(text ?? '') }
}

function readFingerprint(value: Json): Record<string, string> {
  if (!isObject(value)) throw notUnderstood("The reply's fingerprint, which should map names to strings,", value)
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, part]) => (given(part) ? [[name, asText(part)]] : [])),
  )
}
