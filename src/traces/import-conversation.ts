import { asText, isObject, type Json, type JsonObject } from '../domain/json.ts'
import { readEvents } from './apis/event-stream.ts'
import { readConversation } from './conversation.ts'
import type { Imported } from './imported.ts'
import { objectIn, objectsIn } from './json-parts.ts'
import { isFailure } from './message.ts'
import type { Native } from './native/native.ts'
import { providerResponse, providerStream } from './native/provider-response.ts'
import { readNative } from './native/read-native.ts'
import { readReply } from './read-reply.ts'
import { structured } from './spans/attributes.ts'

const MESSAGE_KEYS = ['messages', 'conversation', 'trajectory', 'traj', 'history']
const ID_KEYS = ['case_id', 'trace_id', 'task_id', 'conversation_id', 'id']

/** The run in a stored conversation, in a logged request with its response, or in a recorded line. */
export function importConversation(logged: JsonObject, fallbackId: string): Imported | undefined {
  const record = withRequest(logged)
  const refusal = refusalIn(record)
  const reply = refusal === undefined ? replyIn(record) : { messages: askedIn(bodyOf(record.request)!) }
  if (!reply) return undefined
  const run = readReply(reply)
  // An answer earlier in the history is not the answer to this request.
  if (refusal !== undefined) delete run.output
  const id = ID_KEYS.map((key) => record[key]).find((value) => typeof value === 'string' || typeof value === 'number')
  const asked = readConversation(run.messages ?? []).find((message) => message.role === 'user')
  const plain = Object.entries(record).filter(
    ([key, value]) => typeof value !== 'object' && !['case_id', 'input', 'output', 'system'].includes(key),
  )
  return {
    case_id: id === undefined ? fallbackId : asText(id),
    input: record.input ?? (asked?.role === 'user' ? asked.text : undefined),
    ...run,
    error: refusal === undefined ? undefined : { kind: 'crash', message: refusal },
    metadata: record.metadata ?? (plain.length > 0 ? Object.fromEntries(plain) : undefined),
    lacks: run.output === undefined ? ['the output'] : undefined,
  }
}

/** Some logs put the request's `messages` beside the provider's `response`, which holds the calls. */
function withRequest(record: JsonObject): JsonObject {
  const isCall = record.request === undefined && Array.isArray(record.messages) && nativeResponse(record.response)
  return isCall ? { ...record, request: record } : record
}

function replyIn(record: JsonObject): JsonObject | undefined {
  const [request, response] = [record.request, record.response].map(bodyOf)
  const native = request && nativeResponse(record.response)
  if (native) {
    const fingerprint = { model: native.models?.[0] ?? null }
    return {
      messages: [...askedIn(request), ...native.messages],
      usage: native.usage ? { ...native.usage } : null,
      fingerprint,
    }
  }
  if (request && response) {
    const { model = null, usage = null } = response
    return { messages: [...askedIn(request), ...answerIn(response)], usage, fingerprint: { model } }
  }
  const messages = MESSAGE_KEYS.map((key) => record[key]).find(Array.isArray)
  if (messages) return { ...record, messages: askedIn({ ...record, messages }) }
  return 'output' in record || 'tool_calls' in record || readNative(record) ? record : undefined
}

/** A stream is logged as its text, or as the list of its events. */
function nativeResponse(message: Json | undefined): Native | undefined {
  const logged = isObject(message) ? (message.body ?? message) : message
  const body = structured(logged)
  if (isObject(body)) return providerResponse(body)
  if (Array.isArray(body)) return providerStream(body)
  return typeof logged === 'string' ? providerStream(readEvents(logged).map(({ data }) => data)) : undefined
}

/** The provider's words, if it refused a logged request. */
function refusalIn(record: JsonObject): string | undefined {
  const error = bodyOf(record.request) && bodyOf(record.response)?.error
  return isFailure(error) ? asText(objectIn(error).message ?? error) : undefined
}

function bodyOf(message: Json | undefined): JsonObject | undefined {
  const body = structured(isObject(message) ? (message.body ?? message) : message)
  return isObject(body) ? body : undefined
}

/** Anthropic and the Responses API keep the system prompt beside the messages. */
function askedIn({ system, instructions, messages, input }: JsonObject): Json[] {
  const prompt = system ?? instructions
  const asked = messages ?? (typeof input === 'string' ? [{ role: 'user', content: input }] : input)
  return [...(prompt ? [{ role: 'system', content: prompt }] : []), ...(Array.isArray(asked) ? asked : [])]
}

function answerIn(response: JsonObject): Json[] {
  const chosen = objectsIn(response.choices)[0]?.message
  if (chosen !== undefined) return [chosen]
  return Array.isArray(response.output) ? response.output : [response]
}
