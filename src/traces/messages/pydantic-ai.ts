import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { callOf, notUnderstood, textOrUndefined, type Message } from '../message.ts'

const PASSED_OVER = new Set(['thinking', 'file', 'speech', 'compaction'])

export function isPydanticAiMessage({ kind, parts }: JsonObject): boolean {
  if ((kind !== 'request' && kind !== 'response') || !Array.isArray(parts)) return false
  return parts.every((part) => isObject(part) && typeof part.part_kind === 'string')
}

/** A `ModelRequest` or `ModelResponse` of Pydantic AI. */
export function readPydanticAiMessage(message: JsonObject): Message[] | undefined {
  if (!isPydanticAiMessage(message)) return undefined
  const parts = message.parts as JsonObject[]
  if (message.kind === 'request') return parts.flatMap(readRequestPart)
  const text = parts.map((part) => (part.part_kind === 'text' ? asText(part.content) : '')).join('')
  return [...parts.flatMap(readResponsePart), { role: 'assistant', text, calls: [] }]
}

/** Only the model makes calls, so a part of a request that is not known hides none. */
function readRequestPart(part: JsonObject): Message[] {
  if (part.part_kind === 'system-prompt') return [{ role: 'system', text: asText(part.content) }]
  if (part.part_kind === 'user-prompt') return [{ role: 'user', text: promptText(part.content) }]
  const answersCall = part.part_kind === 'tool-return' || (part.part_kind === 'retry-prompt' && part.tool_name)
  return answersCall ? [toolMessage(part)] : []
}

function readResponsePart(part: JsonObject): Message[] {
  const kind = asText(part.part_kind)
  if (kind === 'text' || PASSED_OVER.has(kind)) return []
  if (kind.endsWith('tool-return')) return [toolMessage(part)]
  if (!kind.endsWith('tool-call')) throw notUnderstood(`A part of the kind ${kind}`, part)
  return [{ role: 'assistant', text: '', calls: [callOf(part.tool_call_id, part.tool_name, part.args)] }]
}

function toolMessage(part: JsonObject): Message {
  const about = { role: 'tool', id: textOrUndefined(part.tool_call_id), name: textOrUndefined(part.tool_name) } as const
  const failed = part.part_kind === 'retry-prompt' || (part.outcome ?? 'success') !== 'success'
  return failed ? { ...about, error: part.content ?? 'error' } : { ...about, result: part.content ?? null }
}

function promptText(content: Json | undefined): string {
  const pieces = Array.isArray(content) ? content : [content]
  return pieces.map((piece) => textOrUndefined(isObject(piece) ? piece.content : piece) ?? '').join('')
}
