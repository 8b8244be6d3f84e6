import { asText, isObject, type JsonObject } from '../../domain/json.ts'
import { callOf, resultOf, textOrUndefined, type Message } from '../message.ts'
import { readContent } from './content-blocks.ts'

/** A message of the Vercel AI SDK that holds calls or results. Its other messages read as chat messages. */
export function readAiSdkMessage({ role, content }: JsonObject): Message[] | undefined {
  if (!Array.isArray(content) || (role !== 'assistant' && role !== 'tool')) return undefined
  if (!content.some((part) => isObject(part) && asText(part.type).startsWith('tool-'))) return undefined
  return content.flatMap((part): Message[] => {
    if (!isObject(part) || !asText(part.type).startsWith('tool-')) return readContent('assistant', [part])
    if (part.type === 'tool-call')
      return [{ role: 'assistant', text: '', calls: [callOf(part.toolCallId, part.toolName, part.input ?? part.args)] }]
    return part.type === 'tool-result' || part.type === 'tool-error' ? [toolMessage(part)] : []
  })
}

function toolMessage(part: JsonObject): Message {
  const about = { role: 'tool', id: textOrUndefined(part.toolCallId), name: textOrUndefined(part.toolName) } as const
  const { output } = part
  const kind = isObject(output) ? asText(output.type) : ''
  const wrapped = isObject(output) && /^(text|json|content|error-text|error-json)$/.test(kind)
  const result = resultOf(wrapped ? output.value : (output ?? part.result ?? part.error))
  const failed =
    part.type === 'tool-error' || part.isError === true || kind.startsWith('error-') || kind === 'execution-denied'
  return failed ? { ...about, error: result ?? 'error' } : { ...about, result }
}
