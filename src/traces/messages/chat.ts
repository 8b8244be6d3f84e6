import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { objectIn } from '../json-parts.ts'
import { callOf, isFailure, notUnderstood, resultOf, textOrUndefined, type Call, type Message } from '../message.ts'
import { readContent } from './content-blocks.ts'

const CALL_KEY = /^(tool|function).?(call|use|invocation)s?$/i

/** A message with a `role`: OpenAI's Chat Completions, Anthropic's Messages, and the message items of Responses. */
export function readChatMessage(message: JsonObject): Message[] | undefined {
  const { role, content } = message
  if (role === 'tool' || role === 'function') return [toolMessage(message)]
  if (role === 'assistant') return assistantMessage(message)
  if (content === undefined) return undefined
  if (role === 'system' || role === 'developer') return readContent('system', content)
  return role === 'user' ? readContent('user', content) : undefined
}

function assistantMessage(message: JsonObject): Message[] | undefined {
  if (['content', 'tool_calls', 'function_call', 'refusal'].every((key) => message[key] === undefined)) return undefined
  if ('parts' in message || hidesCalls(message)) return undefined
  const listed = message.tool_calls ?? []
  if (!Array.isArray(listed)) throw notUnderstood("A message's tool_calls", listed)
  const calls = [...listed, ...(isObject(message.function_call) ? [message.function_call] : [])].map(readCall)
  const messages = readContent('assistant', message.content ?? message.refusal)
  return calls.length > 0 ? [...messages, { role: 'assistant', text: '', calls }] : messages
}

/** Another format's calls must not pass for an empty trace. LlamaIndex keeps them in `additional_kwargs`. */
function hidesCalls(message: JsonObject): boolean {
  const { tool_calls: listed, function_call: legacy, additional_kwargs: more, ...others } = message
  const fields = isFilled(listed) || isFilled(legacy) ? others : { ...objectIn(more), ...others }
  return Object.entries(fields).some(([key, value]) => CALL_KEY.test(key) && isFilled(value))
}

function isFilled(value: Json | undefined): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0
}

const ARGUMENT_KEYS = ['arguments', 'args', 'input']
const OTHER_KEYS = new Set([
  'id',
  'type',
  'index',
  'name',
  'result',
  'error',
  'is_error',
  'latency_ms',
  'step',
  'arguments_unknown',
])

/** A call as OpenAI nests it, or flat. */
export function readCall(call: Json): Call {
  if (!isObject(call)) throw notUnderstood('A tool call', call)
  const inner = [call.function, call.custom].find(isObject) ?? call
  const key = ARGUMENT_KEYS.find((name) => inner[name] !== undefined)
  // Arguments under an unknown key would pass for a call without any.
  const mayHoldThem = ([name, value]: [string, Json]): boolean =>
    !OTHER_KEYS.has(name) && value !== null && (typeof value === 'object' || /args?$|argument|param|input/i.test(name))
  const hidden = key === undefined && Object.entries(inner).some(mayHoldThem)
  if (hidden || typeof inner.name !== 'string')
    throw notUnderstood('A tool call, which should have name and arguments,', call)
  return callOf(call.id, inner.name, key === undefined ? undefined : inner[key])
}

function toolMessage(message: JsonObject): Message {
  const about = {
    role: 'tool',
    id: textOrUndefined(message.tool_call_id),
    name: textOrUndefined(message.name),
  } as const
  const result = resultOf(message.content)
  const { error, is_error: failed } = message
  if (isFailure(error) && error !== true) return { ...about, error }
  return error === true || failed === true ? { ...about, error: result ?? 'error' } : { ...about, result }
}
