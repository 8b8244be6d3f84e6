import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { callOf, isBystander, notUnderstood, resultOf, textOrUndefined, type Call, type Message } from '../message.ts'

const TEXT = new Set(['text', 'input_text', 'output_text'])
const CALL = new Set(['tool_use', 'server_tool_use', 'mcp_tool_use'])

/** Blocks that are known to hold neither the reply's text nor a call. */
const PASSED_OVER = new Set([
  'thinking',
  'redacted_thinking',
  'reasoning',
  'compaction',
  'image',
  'image_url',
  'input_image',
  'audio',
  'input_audio',
  'output_audio',
  'file',
  'input_file',
  'document',
  'search_result',
  'container_upload',
])

/** The messages in one message's `content`: text, or the blocks of OpenAI or Anthropic, which may hold results. */
export function readContent(role: 'system' | 'user' | 'assistant', content: Json | undefined): Message[] {
  const messages: Message[] = []
  let texts: string[] = []
  let calls: Call[] = []

  function endMessage(): void {
    const text = texts.join('')
    messages.push(role === 'assistant' ? { role, text, calls } : { role, text })
    texts = []
    calls = []
  }

  for (const block of blocksOf(content)) {
    const type = asText(block.type)
    if (TEXT.has(type) && typeof block.text === 'string') texts.push(block.text)
    else if (type === 'refusal') texts.push(asText(block.refusal))
    else if (CALL.has(type) && role === 'assistant') calls.push(callOf(block.id, block.name, block.input))
    else if (type.endsWith('tool_result')) {
      if (calls.length > 0) endMessage()
      messages.push(toolResult(block))
    } else if (!PASSED_OVER.has(type) && !isBystander(block))
      throw notUnderstood("A block of a message's content", block)
  }
  if (texts.length > 0 || calls.length > 0 || messages.length === 0) endMessage()
  return messages
}

function blocksOf(content: Json | undefined): JsonObject[] {
  if (content === undefined || content === null) return []
  return (Array.isArray(content) ? content : [content]).map((block) => {
    if (typeof block === 'string') return { type: 'text', text: block }
    if (isObject(block)) return block
    throw notUnderstood("A message's content", block)
  })
}

function toolResult(block: JsonObject): Message {
  const id = textOrUndefined(block.tool_use_id)
  const result = resultOf(block.content)
  const failed = block.is_error === true || (isObject(result) && asText(result.type).endsWith('_error'))
  return failed ? { role: 'tool', id, error: result ?? 'error' } : { role: 'tool', id, result }
}
