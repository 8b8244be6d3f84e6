import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { objectIn, objectsIn, textIn } from '../json-parts.ts'
import { tokensIn } from '../read-usage.ts'
import type { Answer, Api } from './api.ts'

/** Bedrock's Converse. */
export const converseApi: Api = { read, assemble }

function read(body: JsonObject): Answer | undefined {
  const { message } = objectIn(body.output)
  if (!isObject(message)) return undefined
  return { messages: converseMessages(message), finishReasons: [textIn(body.stopReason)], usage: tokensIn(body.usage) }
}

function assemble(events: JsonObject[]): JsonObject {
  const blocks = new Map<Json | undefined, { text: string; call?: JsonObject; input: string }>()
  for (const { contentBlockIndex: index, start, delta } of events) {
    const block = blocks.get(index) ?? { text: '', input: '' }
    blocks.set(index, block)
    if (isObject(objectIn(start).toolUse)) block.call = objectIn(objectIn(start).toolUse)
    block.text += textIn(objectIn(delta).text)
    block.input += textIn(objectIn(objectIn(delta).toolUse).input)
  }
  const content = [...blocks.values()].map(({ text, call, input }): Json =>
    call ? { toolUse: { ...call, input } } : { text },
  )
  return { ...(Object.assign({}, ...events) as JsonObject), output: { message: { role: 'assistant', content } } }
}

/** One of Converse's messages, as messages of Chat Completions. */
export function converseMessages({ role = 'user', content }: JsonObject): Json[] {
  const blocks = objectsIn(content)
  const text = blocks.map((block) => textIn(block.text)).join('')
  const inBlocks = (key: string): JsonObject[] => objectsIn(blocks.map((block) => block[key] ?? null))
  const calls = inBlocks('toolUse').map(({ toolUseId: id = null, name = null, input = {} }) => ({
    id,
    name,
    arguments: input,
  }))
  if (role === 'assistant') return [{ role, content: text, tool_calls: calls }]
  const results = inBlocks('toolResult').map(({ toolUseId = null, content: parts, status }) => {
    const result = objectsIn(parts)
      .map((part) => asText(part.json ?? part.text ?? ''))
      .join('\n')
    return { role: 'tool', tool_call_id: toolUseId, content: result, error: status === 'error' }
  })
  return results.length > 0 && text === '' ? results : [...results, { role, content: text }]
}
