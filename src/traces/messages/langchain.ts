import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { resultOf, textOrUndefined, type Message } from '../message.ts'
import { readCall } from './chat.ts'

/** A LangChain message, dumped or serialised. */
export function readLangChainMessage(message: JsonObject): Message[] | undefined {
  if (message.role !== undefined) return undefined
  const fields = [message.kwargs, message.data].find(isObject) ?? message
  const className = Array.isArray(message.id) ? message.id.at(-1) : undefined
  const type = asText(fields.type ?? className ?? message.type)
    .toLowerCase()
    .replace(/message(chunk)?$/, '')
  if (fields.content === undefined) return undefined
  if (type === 'human') return [{ role: 'user', text: textOf(fields.content) }]
  if (type === 'system') return [{ role: 'system', text: textOf(fields.content) }]
  if (type === 'ai') {
    // Calls stand in the content too, in the provider's own form; these two lists hold all of them.
    const calls = [fields.tool_calls, fields.invalid_tool_calls].flatMap((list) => (Array.isArray(list) ? list : []))
    return [{ role: 'assistant', text: textOf(fields.content), calls: calls.map(readCall) }]
  }
  if (type !== 'tool') return undefined
  const about = { role: 'tool', id: textOrUndefined(fields.tool_call_id), name: textOrUndefined(fields.name) } as const
  const result = resultOf(fields.content)
  return [fields.status === 'error' ? { ...about, error: result } : { ...about, result }]
}

function textOf(content: Json): string {
  if (!Array.isArray(content)) return asText(content ?? '')
  return content
    .map((block) => (isObject(block) ? (block.type === 'text' ? asText(block.text) : '') : asText(block)))
    .join('')
}
