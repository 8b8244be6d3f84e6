import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { objectsIn } from '../json-parts.ts'
import { langChainFields } from '../messages/langchain.ts'
import { isPydanticAiMessage } from '../messages/pydantic-ai.ts'
import { aiSdkResult } from './ai-sdk-result.ts'
import { messageList } from './message-list.ts'
import type { Native } from './native.ts'
import { providerResponse, providerStream } from './provider-response.ts'

const MODEL_BLOCK = /^(text|output_text|tool_use|tool-call|thinking|reasoning|refusal)$/

/**
 * The result of an SDK or a framework, or `undefined` for any other value. Only a library's own marks count, so that
 * an application's JSON is never taken for one. Throws a `ReplyError` for a result that has the marks and no answer.
 */
export function readNative(value: Json): Native | undefined {
  if (Array.isArray(value)) {
    const marked = value.some((item) => isObject(item) && (isLibraryMessage(item) || providerResponse(item)))
    return marked ? messageList(value) : providerStream(value)
  }
  if (!isObject(value)) return undefined
  const result = providerResponse(value) ?? aiSdkResult(value)
  if (result || 'output' in value || 'messages' in value) return result
  return isLibraryMessage(value) ? { ...messageList([value]), single: true } : undefined
}

/** A bare `{role, content}` with text could as well be a line of dialogue that the application wrote. */
function isLibraryMessage(message: JsonObject): boolean {
  if (message.role === 'assistant') {
    if ('refusal' in message || 'tool_calls' in message) return true
    if (objectsIn(message.parts).some(({ type }) => type === 'step-start')) return true
    return objectsIn(message.content).some(({ type }) => MODEL_BLOCK.test(asText(type)))
  }
  if (message.type === 'function_call') return typeof message.call_id === 'string'
  if (isPydanticAiMessage(message)) return objectsIn(message.parts).length > 0
  if (message.lc === 1 && Array.isArray(message.id)) return /Message(Chunk)?$/.test(asText(message.id.at(-1)))
  const fields = langChainFields(message)
  return isObject(fields.additional_kwargs) && isObject(fields.response_metadata) && 'content' in fields
}
