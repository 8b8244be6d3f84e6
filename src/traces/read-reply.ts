import { asText, isObject, type Json, type JsonObject } from '../domain/json.ts'
import { type Prompt, type Reply, stoppedBy, type ToolCall } from '../domain/reply.ts'
import type { Document } from '../domain/request.ts'
import { callsOf, lacksCalls, outputOf, readConversation } from './conversation.ts'
import { isFailure, notUnderstood, ReplyError } from './message.ts'
import { readCall } from './messages/chat.ts'
import { messageList } from './native/message-list.ts'
import type { Native } from './native/native.ts'
import { readNative } from './native/read-native.ts'
import { withAccount, type ReadReply } from './native/with-account.ts'
import { readUsage } from './read-usage.ts'

/** What a target returned, as a reply. Throws a `ReplyError` for a shape that is not understood. */
export function readReply(value: unknown): ReadReply {
  if (value === undefined)
    throw new ReplyError('The target returned nothing. Return the output, or an object with an output key.')
  if (typeof value !== 'object' || value === null) return { output: value as Json }
  const native = readNative(value as Json)
  if (native) return readKeys(isObject(value) ? addedKeys(value) : {}, native)
  if (!isObject(value) || !('output' in value || 'messages' in value || 'tool_calls' in value))
    return { output: value as Json }
  return readKeys(value, given(value.messages) ? conversationIn(value) : undefined)
}

/** Throws a `ReplyError` for a reply in which the model spent all its tokens before it said anything. */
export function requireAnswer(reply: Reply): void {
  if (stoppedBy(reply) !== 'the token limit' || asText(reply.output ?? '').trim() !== '') return
  throw new ReplyError('The model reached its token limit before it said anything. Raise the limit.')
}

/** What an application added to a library's result. Its `output` and `usage`, and LangChain's calls, are the library's. */
function addedKeys(result: JsonObject): JsonObject {
  const names = ['context', 'state', 'events', 'fingerprint', ...('additional_kwargs' in result ? [] : ['tool_calls'])]
  return Object.fromEntries(Object.entries(result).filter(([name]) => names.includes(name)))
}

/** `messages` may hold a library's whole result, so that the reply can have `context` or `state` beside it. */
function conversationIn(reply: JsonObject): Native {
  const { messages } = reply
  if (Array.isArray(messages)) return { ...messageList(messages), output: reply.structured_response }
  const native = readNative(messages!)
  if (native) return native
  if (!isObject(messages) || !Array.isArray(messages.messages))
    throw notUnderstood("The reply's messages, which should be a list or a library's result,", messages)
  const inner = conversationIn(messages)
  return {
    ...inner,
    output: messages.output ?? inner.output,
    usage: given(messages.usage) ? readUsage(messages.usage) : inner.usage,
  }
}

/** The reply's own keys come before what its conversation tells. */
function readKeys(value: JsonObject, native: Native | undefined): ReadReply {
  const reply = readEvidence(value)
  if (value.output !== undefined) reply.output = value.output
  if (given(value.tool_calls)) reply.tool_calls = listIn(value, 'tool_calls').map(readToolCall)
  if (!native) return reply

  const conversation = readConversation(native.messages)
  const calls = callsOf(conversation)
  // One response without calls may be the last of a tool loop, so it is no trace.
  if (!native.single || calls.length > 0 || reply.tool_calls) {
    reply.messages = native.messages
    if (!lacksCalls(conversation)) reply.tool_calls ??= calls
  }
  const output = native.output ?? outputOf(conversation)
  if (!given(reply.output) && output !== undefined) reply.output = output
  return withAccount(reply, native)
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
  // A graph's state often keeps what was retrieved as one text.
  if (typeof value.context === 'string') reply.context = [readDocument(value.context, 0)]
  else if (given(value.context)) reply.context = listIn(value, 'context').map(readDocument)
  if (given(value.state)) reply.state = value.state
  if (given(value.events)) reply.events = listIn(value, 'events')
  if (typeof value.http_status === 'number') reply.http_status = value.http_status
  if (given(value.finish_reasons)) reply.finish_reasons = listIn(value, 'finish_reasons').map(asText)
  if (Array.isArray(value.prompts) && value.prompts.every(isPrompt)) reply.prompts = value.prompts
  if (given(value.usage)) reply.usage = readUsage(value.usage)
  if (given(value.fingerprint)) reply.fingerprint = readFingerprint(value.fingerprint)
  return reply
}

function isPrompt(value: Json): value is JsonObject & Prompt {
  return isObject(value) && typeof value.text === 'string' && typeof (value.tool ?? '') === 'string'
}

function readToolCall(value: Json): ToolCall {
  const { name, arguments: args } = readCall(value)
  const { result, error, is_error: failed, latency_ms: latencyMs, step } = value as JsonObject
  const call: ToolCall = { name, arguments: args }
  if ((value as JsonObject).arguments_unknown === true) call.arguments_unknown = true
  if (result !== undefined) call.result = result
  if (error === true || (failed === true && !isFailure(error))) call.error = result ?? 'error'
  else if (isFailure(error)) call.error = error
  if (typeof latencyMs === 'number') call.latency_ms = latencyMs
  if (typeof step === 'number') call.step = step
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
