import type { Json, JsonObject } from '../../domain/json.ts'
import { objectIn, objectsIn, textIn } from '../json-parts.ts'
import { tokensIn } from '../read-usage.ts'
import type { Answer, Api } from './api.ts'

/** Gemini's `generateContent`. */
export const geminiApi: Api = { read, assemble }

/** Python's SDK gives the same fields in snake case. */
function fieldOf(holder: JsonObject, name: string): Json | undefined {
  return holder[name] ?? holder[name.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] ?? undefined
}

function blockReasonOf(body: JsonObject): Json | undefined {
  return fieldOf(objectIn(fieldOf(body, 'promptFeedback')), 'blockReason')
}

export function isGeminiResponse(body: JsonObject): boolean {
  const [first] = objectsIn(body.candidates)
  // A response that was blocked has no content.
  const reason = first ? fieldOf(first, 'finishReason') : blockReasonOf(body)
  return objectIn(first?.content).role === 'model' || (typeof reason === 'string' && /^[A-Z_]+$/.test(reason))
}

function read(body: JsonObject): Answer | undefined {
  const [first] = objectsIn(body.candidates)
  const blocked = textIn(blockReasonOf(body))
  if (!first && !blocked) return undefined
  const account = objectIn(fieldOf(body, 'usageMetadata'))
  const counts = ['promptTokenCount', 'candidatesTokenCount', 'totalTokenCount', 'cachedContentTokenCount']
  return {
    messages: geminiMessages({ ...objectIn(first?.content), role: 'model' }),
    finishReasons: [blocked || textIn(first && fieldOf(first, 'finishReason'))],
    model: textIn(fieldOf(body, 'modelVersion')),
    usage: tokensIn(Object.fromEntries(counts.map((name) => [name, fieldOf(account, name) ?? null]))),
  }
}

function assemble(chunks: JsonObject[]): JsonObject {
  const candidates = chunks.flatMap((chunk) => objectsIn(chunk.candidates).slice(0, 1))
  const parts = candidates.flatMap(({ content }) => objectsIn(objectIn(content).parts))
  const whole = Object.assign({}, ...chunks) as JsonObject
  return { ...whole, candidates: [{ ...candidates.at(-1), content: { role: 'model', parts } }] }
}

/** One of Gemini's `contents`, as messages of Chat Completions. */
export function geminiMessages({ role, parts }: JsonObject): Json[] {
  const all = objectsIn(parts)
  const inParts = (name: string): JsonObject[] => objectsIn(all.map((part) => fieldOf(part, name) ?? null))
  const content = all.map(({ text, thought }) => (thought ? '' : textIn(text))).join('')
  const results = inParts('functionResponse').map(({ id = null, name = null, response = null }) => ({
    role: 'tool',
    tool_call_id: id,
    name,
    content: response,
    error: objectIn(response).error ?? null,
  }))
  if (role !== 'model')
    return results.length > 0 && content === '' ? results : [...results, { role: role ?? 'user', content }]
  const calls = [
    ...inParts('functionCall').map(({ id = null, name = null, args }) => ({ id, name, arguments: args ?? {} })),
    ...inParts('executableCode').map((code) => ({ name: 'code_execution', arguments: code })),
  ]
  return [{ role: 'assistant', content, tool_calls: calls }]
}
