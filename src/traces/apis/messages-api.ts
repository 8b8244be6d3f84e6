import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { objectIn, textIn } from '../json-parts.ts'
import { tokensIn } from '../read-usage.ts'
import type { Answer, Api } from './api.ts'

/** Anthropic's Messages. */
export const messagesApi: Api = { read, assemble }

function read(body: JsonObject): Answer | undefined {
  if (!Array.isArray(body.content)) return undefined
  return {
    messages: [{ role: 'assistant', content: body.content }],
    finishReasons: [textIn(body.stop_reason)],
    model: textIn(body.model),
    usage: tokensIn(body.usage),
  }
}

function assemble(events: JsonObject[]): JsonObject {
  const body: JsonObject = {}
  const usage: JsonObject = {}
  const blocks = new Map<Json | undefined, { block: JsonObject; input: string }>()
  for (const event of events) {
    const message = objectIn(event.message)
    const delta = objectIn(event.delta)
    if (message.model) body.model = message.model
    if (delta.stop_reason) body.stop_reason = delta.stop_reason
    for (const [key, count] of Object.entries(objectIn(event.usage ?? message.usage)))
      usage[key] = count ?? usage[key] ?? null
    if (isObject(event.content_block)) blocks.set(event.index, { block: { ...event.content_block }, input: '' })
    const open = blocks.get(event.index)
    if (open) open.input += textIn(delta.partial_json)
    if (open && typeof delta.text === 'string') open.block.text = textIn(open.block.text) + delta.text
  }
  const content = [...blocks.values()].map(({ block, input }) => (input === '' ? block : { ...block, input }))
  return { ...body, usage, content }
}
