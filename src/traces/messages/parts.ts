import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import { callOf, isBystander, notUnderstood, resultOf, textOrUndefined, type Message } from '../message.ts'

const ROLES: Record<string, 'system' | 'user' | 'assistant'> = {
  system: 'system',
  developer: 'system',
  user: 'user',
  tool: 'user',
  assistant: 'assistant',
  model: 'assistant',
}
const PASSED_OVER = new Set(['reasoning', 'thinking', 'blob', 'file', 'uri', 'binary', 'image-url', 'image_url'])
const MEDIA = ['inline_data', 'inlineData', 'file_data', 'fileData']

/** A message with a `role` and `parts`: OpenTelemetry's GenAI conventions, and Gemini. */
export function readPartsMessage({ role, parts }: JsonObject): Message[] | undefined {
  const speaker = typeof role === 'string' ? ownValue(ROLES, role) : undefined
  if (!speaker || !Array.isArray(parts)) return undefined
  const messages: Message[] = []
  for (const message of parts.flatMap((part) => readPart(part, speaker))) {
    const last = messages.at(-1)
    const continues =
      last && last.role !== 'tool' && message.role === last.role && message.text !== '' && last.text !== ''
    if (continues) last.text += message.text
    else messages.push(message)
  }
  return messages
}

function readPart(part: Json, role: 'system' | 'user' | 'assistant'): Message[] {
  if (!isObject(part)) throw notUnderstood('A part of a message', part)
  const type = asText(part.type)
  if (part.thought === true || PASSED_OVER.has(type) || MEDIA.some((key) => isObject(part[key]))) return []

  const call = type === 'tool_call' ? part : [part.function_call, part.functionCall].find(isObject)
  if (call) return [{ role: 'assistant', text: '', calls: [callOf(call.id, call.name, call.arguments ?? call.args)] }]
  if (type === 'server_tool_call')
    return [{ role: 'assistant', text: '', calls: [callOf(part.id, part.name, part.server_tool_call)] }]
  if (type === 'server_tool_call_response')
    return [{ role: 'tool', id: textOrUndefined(part.id), result: part.server_tool_call_response ?? null }]
  const answer = type === 'tool_call_response' ? part : [part.function_response, part.functionResponse].find(isObject)
  if (answer)
    return [
      {
        role: 'tool',
        id: textOrUndefined(answer.id),
        name: textOrUndefined(answer.name),
        result: resultOf(answer.response ?? answer.result),
      },
    ]

  const text = textOrUndefined(type === 'text' ? (part.content ?? part.text) : part.text)
  if (text === undefined && isBystander(part)) return []
  if (text === undefined) throw notUnderstood('A part of a message', part)
  return [role === 'assistant' ? { role, text, calls: [] } : { role, text }]
}
