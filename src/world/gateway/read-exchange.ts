import { hashOf } from '../../domain/hash.ts'
import { isObject, parseJson, type Json, type JsonObject } from '../../domain/json.ts'
import { readConversation } from '../../traces/conversation.ts'
import type { Answer } from '../../traces/apis/api.ts'
import { numberIn, objectIn, textIn } from '../../traces/json-parts.ts'
import { ReplyError, type Message } from '../../traces/message.ts'
import { isEventStream, readEvents } from '../../traces/apis/event-stream.ts'
import type { Exchange } from './exchange.ts'
import { protocolOf } from './protocols/list.ts'

/** What a request holds of the conversation so far. A message that is not understood hides no call of this run. */
export function conversationIn(exchange: Pick<Exchange, 'method' | 'path' | 'request'>): Message[] {
  const messages = protocolOf(exchange)?.conversation(objectIn(exchange.request)) ?? []
  return messages.flatMap((message) => {
    try {
      return readConversation([message])
    } catch (error) {
      if (error instanceof ReplyError) return []
      throw error
    }
  })
}

/** A digest of a conversation's system prompt, if it has one. */
export function promptHash(conversation: Message[], redact: (text: string) => string): string | undefined {
  const texts = conversation.flatMap((message) => (message.role === 'system' ? [redact(message.text)] : []))
  return texts.length > 0 ? hashOf(texts) : undefined
}

/** What a successful response says. Throws a `ReplyError` if it might hide a call. */
export function answerIn(exchange: Exchange): Answer | undefined {
  const { response } = exchange
  if (!response || response.status >= 300) return undefined
  const protocol = protocolOf(exchange)
  if (!protocol && !response.contentType.includes('json')) return undefined

  const bytes = Buffer.concat(response.chunks)
  const text = bytes.toString()
  if (!protocol) return otherAnswer(objectIn(parseJson(text)))
  const body = isEventStream(response.contentType, bytes) ? protocol.assemble(eventObjects(text)) : parseJson(text)
  const answer = isObject(body) ? protocol.read(body) : undefined
  // Of a body that was cut off, the application has made nothing either.
  if (answer || (body === undefined && !response.ended)) return answer
  throw new ReplyError(`The response to ${exchange.path} is not in that API's shape.`)
}

function eventObjects(text: string): JsonObject[] {
  return readEvents(text)
    .map(({ data }): Json => data)
    .filter(isObject)
}

/** Embeddings and the like cost tokens too. */
function otherAnswer(body: JsonObject): Answer | undefined {
  const usage = objectIn(body.usage)
  const inputTokens = numberIn(usage.prompt_tokens ?? usage.input_tokens)
  if (inputTokens === undefined) return undefined
  const outputTokens = numberIn(usage.completion_tokens ?? usage.output_tokens) ?? 0
  return { messages: [], finishReasons: [], model: textIn(body.model), inputTokens, outputTokens }
}
