import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { callOf, notUnderstood, resultOf, textOrUndefined, type Message } from '../message.ts'
import { readContent } from './content-blocks.ts'

/** A message of the Vercel AI SDK that holds calls or results. Its other messages read as chat messages. */
export function readAiSdkMessage({ role, content, parts }: JsonObject): Message[] | undefined {
  if (role === 'assistant' && Array.isArray(parts) && parts.some(isUiPart)) return parts.flatMap(readUiPart)
  if (!Array.isArray(content) || (role !== 'assistant' && role !== 'tool')) return undefined
  if (!content.some((part) => isObject(part) && asText(part.type).startsWith('tool-'))) return undefined
  return content.flatMap((part): Message[] => {
    if (!isObject(part) || !asText(part.type).startsWith('tool-')) return readContent('assistant', [part])
    if (part.type === 'tool-call')
      return [{ role: 'assistant', text: '', calls: [callOf(part.toolCallId, part.toolName, part.input ?? part.args)] }]
    if (part.type === 'tool-result' || part.type === 'tool-error') return [toolMessage(part)]
    if (asText(part.type).startsWith('tool-approval-')) return []
    throw notUnderstood('A part of a message', part)
  })
}

function toolMessage(part: JsonObject): Message {
  const about = { role: 'tool', id: textOrUndefined(part.toolCallId), name: textOrUndefined(part.toolName) } as const
  const { output } = part
  const kind = isObject(output) ? asText(output.type) : ''
  const wrapped = isObject(output) && /^(text|json|content|error-text|error-json)$/.test(kind)
  const result = resultOf(wrapped ? output.value : (part.result ?? part.error ?? output))
  const failed =
    part.type === 'tool-error' || part.isError === true || kind.startsWith('error-') || kind === 'execution-denied'
  return failed ? { ...about, error: result ?? 'error' } : { ...about, result }
}

function isUiPart(part: Json): boolean {
  return isObject(part) && (part.type === 'step-start' || part.toolCallId !== undefined)
}

/** In a message for the user interface, one part holds a call and its result. */
function readUiPart(part: Json): Message[] {
  if (!isObject(part)) throw notUnderstood('A part of a message', part)
  const type = asText(part.type)
  if (/^(step-start$|source-|data-)/.test(type)) return []
  if (part.toolCallId === undefined) return readContent('assistant', [part])

  const call = callOf(part.toolCallId, part.toolName ?? type.replace(/^tool-/, ''), part.input ?? part.rawInput)
  const asked: Message = { role: 'assistant', text: '', calls: [call] }
  if (part.state === 'output-available') return [asked, { role: 'tool', id: call.id, result: part.output ?? null }]
  if (part.state !== 'output-error' && part.state !== 'output-denied') return [asked]
  return [asked, { role: 'tool', id: call.id, error: part.errorText ?? part.state }]
}
