import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { objectIn, objectsIn } from '../json-parts.ts'
import { notUnderstood } from '../message.ts'
import { langChainFields } from '../messages/langchain.ts'
import { isPydanticAiMessage } from '../messages/pydantic-ai.ts'
import { tokensIn } from '../read-usage.ts'
import { messageList } from './message-list.ts'
import { type Account, accountOf, joinAccounts, type Native } from './native.ts'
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

/** The result of the Vercel AI SDK's `generateText`, `streamText` or `generateObject`. */
function aiSdkResult(value: JsonObject): Native | undefined {
  if (value.object !== undefined && isObject(value.usage) && isStep(value)) {
    const messages = [{ role: 'assistant', content: asText(value.object) }]
    return { ...stepAccount(value), output: value.object, messages }
  }
  const { steps, totalUsage = value.usage } = value
  if (!isObject(totalUsage) || !Array.isArray(steps) || steps.length === 0 || !steps.every(isStep)) return undefined
  return {
    ...joinAccounts(steps.map(stepAccount)),
    usage: stepAccount({ usage: totalUsage }).usage,
    // As JSON, a result has its fields and not its getters.
    output: value.output ?? value._output,
    messages: steps.flatMap(stepMessages),
  }
}

function isStep(step: Json): step is JsonObject {
  return isObject(step) && typeof step.finishReason === 'string' && isObject(step.response)
}

function stepAccount({ usage, finishReason, rawFinishReason, response }: JsonObject): Account {
  return accountOf(tokensIn(usage), rawFinishReason ?? finishReason, objectIn(response).modelId)
}

/** A step as the SDK's messages. Its `response.messages` will not do: they drop the arguments of a malformed call. */
function stepMessages(step: JsonObject): Json[] {
  if (!Array.isArray(step.content))
    throw notUnderstood("A step of the AI SDK's result, which should have content,", step)
  const parts = objectsIn(step.content).filter(({ type }) => type !== 'source' && type !== 'file')
  const isResult = ({ type }: JsonObject): boolean => type === 'tool-result' || type === 'tool-error'
  const results = parts.filter(isResult).map(resultPart)
  const said = { role: 'assistant', content: parts.filter((part) => !isResult(part)) }
  return results.length > 0 ? [said, { role: 'tool', content: results }] : [said]
}

function resultPart({ type, toolCallId = null, toolName = null, output = null, error = null }: JsonObject): JsonObject {
  const outcome =
    type === 'tool-error'
      ? { type: 'error-text', value: asText(objectIn(error).message ?? error) }
      : { type: 'json', value: output }
  return { type: 'tool-result', toolCallId, toolName, output: outcome }
}
