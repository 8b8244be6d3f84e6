import { isObject, type JsonObject } from '../../domain/json.ts'
import { objectIn, objectsIn, textIn } from '../json-parts.ts'
import { tokensIn } from '../read-usage.ts'
import type { Answer, Api } from './api.ts'

/** Ollama's own `chat` and `generate`. */
export const ollamaApi: Api = { read, assemble }

function read(body: JsonObject): Answer | undefined {
  if (!isObject(body.message) && typeof body.response !== 'string') return undefined
  const { content = body.response, tool_calls: calls } = objectIn(body.message)
  return {
    messages: [{ role: 'assistant', content: content ?? '', tool_calls: calls ?? [] }],
    finishReasons: [textIn(body.done_reason)],
    model: textIn(body.model),
    usage: tokensIn(body),
  }
}

function assemble(chunks: JsonObject[]): JsonObject {
  const content = chunks.map(({ message, response }) => textIn(objectIn(message).content ?? response)).join('')
  const calls = chunks.flatMap(({ message }) => objectsIn(objectIn(message).tool_calls))
  return { ...chunks.at(-1), message: { content, tool_calls: calls } }
}
