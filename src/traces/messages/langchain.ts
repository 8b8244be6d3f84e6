import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { objectIn, objectsIn } from '../json-parts.ts'
import { resultOf, textOrUndefined, type Message } from '../message.ts'
import { readCall } from './chat.ts'
import { readContent } from './content-blocks.ts'
import { readResponsesItem } from './responses.ts'

/** A LangChain message, dumped or serialised. */
export function readLangChainMessage(message: JsonObject): Message[] | undefined {
  if (message.role !== undefined) return undefined
  const fields = langChainFields(message)
  const className = Array.isArray(message.id) ? message.id.at(-1) : undefined
  const type = asText(fields.type ?? className ?? message.type)
    .toLowerCase()
    .replace(/message(chunk)?$/, '')
  if (fields.content === undefined) return undefined
  if (type === 'human') return [{ role: 'user', text: textOf(fields.content) }]
  if (type === 'system') return [{ role: 'system', text: textOf(fields.content) }]
  if (type === 'ai') return aiMessage(fields)
  if (type === 'function')
    return [{ role: 'tool', name: textOrUndefined(fields.name), result: resultOf(fields.content) }]
  if (type !== 'tool') return undefined
  const about = { role: 'tool', id: textOrUndefined(fields.tool_call_id), name: textOrUndefined(fields.name) } as const
  const result = resultOf(fields.content)
  return [fields.status === 'error' ? { ...about, error: result } : { ...about, result }]
}

/** A serialised message keeps its fields one level down. */
export function langChainFields(message: JsonObject): JsonObject {
  return [message.kwargs, message.data].find(isObject) ?? message
}

function aiMessage(fields: JsonObject): Message[] {
  // The application's tools stand in the content too, in the provider's own form; these two lists hold all of them.
  const listed = [...objectsIn(fields.tool_calls), ...objectsIn(fields.invalid_tool_calls)]
  const { function_call: legacy, tool_calls: unparsed } = objectIn(fields.additional_kwargs)
  const calls = listed.length > 0 ? listed : isObject(legacy) ? [legacy] : objectsIn(unparsed)
  const blocks = objectsIn(fields.content).filter(
    ({ id, call_id: callId }) => !calls.some((call) => call.id && call.id === (callId ?? id)),
  )
  return [
    ...blocks.flatMap(unlistedCall),
    { role: 'assistant', text: textOf(fields.content!), calls: calls.map(readCall) },
  ]
}

/** A tool that the provider runs, such as a web search, is in the content alone. */
function unlistedCall(block: JsonObject): Message[] {
  const type = asText(block.type)
  if (type === 'server_tool_call') return [{ role: 'assistant', text: '', calls: [readCall(block)] }]
  if (type === 'server_tool_result') {
    const outcome = { [block.status === 'error' ? 'error' : 'result']: block.output ?? block.status ?? null }
    return [{ role: 'tool', id: textOrUndefined(block.tool_call_id), ...outcome }]
  }
  if (/tool_(use|result)$/.test(type)) return readContent('assistant', [block])
  return type.endsWith('_call') && type !== 'tool_call' && type !== 'invalid_tool_call'
    ? (readResponsesItem(block) ?? [])
    : []
}

function textOf(content: Json): string {
  if (!Array.isArray(content)) return asText(content ?? '')
  return content
    .map((block) => (isObject(block) ? (block.type === 'text' ? asText(block.text) : '') : asText(block)))
    .join('')
}
