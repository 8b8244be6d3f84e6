import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import type { Api } from '../apis/api.ts'
import { chatApi } from '../apis/chat-api.ts'
import { converseApi } from '../apis/converse-api.ts'
import { geminiApi, isGeminiResponse } from '../apis/gemini-api.ts'
import { messagesApi } from '../apis/messages-api.ts'
import { ollamaApi } from '../apis/ollama-api.ts'
import { responsesApi } from '../apis/responses-api.ts'
import { objectIn, objectsIn, textIn } from '../json-parts.ts'
import { notUnderstood, ReplyError } from '../message.ts'
import { accountOf, type Native } from './native.ts'

/** Each API marks its responses, or names their model: that tells them from an application's own JSON. */
function apiOf(body: JsonObject): Api | undefined {
  if (isGeminiResponse(body)) return geminiApi
  if (isObject(objectIn(body.output).message) && typeof body.stopReason === 'string') return converseApi
  if (body.object === 'chat.completion' && Array.isArray(body.choices) && !('output' in body || 'messages' in body))
    return chatApi
  if (body.object === 'response' && Array.isArray(body.output) && typeof body.status === 'string') return responsesApi
  if (typeof body.model !== 'string') return undefined
  if (body.done === true && objectIn(body.message).role === 'assistant') return ollamaApi
  if (body.object === 'response') return responsesApi
  if ('output' in body || 'messages' in body) return undefined
  if (body.type === 'message' && body.role === 'assistant') return messagesApi
  // Some compatible servers leave the mark out.
  const isCompletion =
    body.object === 'chat.completion' || objectIn(objectsIn(body.choices)[0]?.message).role === 'assistant'
  return isCompletion ? chatApi : undefined
}

function streamingApiOf(events: JsonObject[]): Api | undefined {
  if (events.some((event) => event.object === 'chat.completion.chunk')) return chatApi
  if (events.some(isGeminiResponse)) return geminiApi
  if (events.some((event) => event.type === 'message_start' && isObject(event.message))) return messagesApi
  return events.some((event) => event.type === 'response.created' && isObject(event.response))
    ? responsesApi
    : undefined
}

function read(api: Api, body: JsonObject): Native {
  if (
    body.status === 'failed' ||
    body.status === 'queued' ||
    body.status === 'in_progress' ||
    body.status === 'cancelled'
  ) {
    const reason = textIn(objectIn(body.error).message)
    throw new ReplyError(`The model's response has the status ${asText(body.status)}, and no answer. ${reason}`.trim())
  }
  const answer = api.read(body)
  if (!answer || (api === chatApi && answer.messages.length === 0)) throw notUnderstood("The model's response", body)
  const { messages, usage, finishReasons, model } = answer
  const account = accountOf(usage, finishReasons[0], model)
  // A response that was cut off while it reasoned has no message, and has said nothing.
  const silent = messages.every((item) => objectIn(item).type === 'reasoning')
  return { ...account, messages: silent ? [...messages, { role: 'assistant', content: '' }] : messages, single: true }
}

/** A `ChatCompletion`, a `Response` or a `Message`. */
export function providerResponse(value: JsonObject): Native | undefined {
  const api = apiOf(value)
  return api && read(api, value)
}

/** The events of one streamed response. */
export function providerStream(items: Json[]): Native | undefined {
  const events = objectsIn(items)
  const api = streamingApiOf(events)
  if (!api) return undefined
  const native = read(api, api.assemble(events))
  if (!native.finishReasons) throw new ReplyError("The model's stream ended before its response did.")
  return native
}
