import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { objectIn, objectsIn } from '../json-parts.ts'
import { notUnderstood } from '../message.ts'
import { tokensIn } from '../read-usage.ts'
import { accountOf, joinAccounts, type Account, type Native } from './native.ts'

/** The result of the Vercel AI SDK's `generateText`, `streamText` or `generateObject`. */
export function aiSdkResult(value: JsonObject): Native | undefined {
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
