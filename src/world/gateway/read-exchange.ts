import { unescape } from 'node:querystring'
import { hashOf } from '../../domain/hash.ts'
import { isObject, parseJson, type Json, type JsonObject } from '../../domain/json.ts'
import type { Prompt } from '../../domain/reply.ts'
import { readConversation } from '../../traces/conversation.ts'
import type { Answer } from '../../traces/apis/api.ts'
import { tokensIn } from '../../traces/read-usage.ts'
import { objectIn, objectsIn, textIn } from '../../traces/json-parts.ts'
import { ReplyError, type Message } from '../../traces/message.ts'
import { isEventStream, readEvents } from '../../traces/apis/event-stream.ts'
import type { Exchange } from './exchange.ts'
import { endpointIn, protocolOf } from './protocols/list.ts'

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
  const texts = conversation.flatMap((message) =>
    message.role === 'system' ? [redact(message.text).replaceAll('\r\n', '\n')] : [],
  )
  return texts.length > 0 ? hashOf(texts) : undefined
}

/** The system prompts of a request, and the descriptions of its tools. */
export function promptsIn({ request }: Exchange, conversation: Message[]): Prompt[] {
  const { tools = objectIn(objectIn(request).toolConfig).tools } = objectIn(request)
  const declared = objectsIn(tools).flatMap((tool) =>
    tool.functionDeclarations
      ? objectsIn(tool.functionDeclarations)
      : [objectIn(tool.function ?? tool.toolSpec ?? tool)],
  )
  return [
    ...conversation.flatMap((message) => (message.role === 'system' ? [{ text: message.text }] : [])),
    ...declared.flatMap(({ name, description }) =>
      description ? [{ tool: textIn(name), text: textIn(description) }] : [],
    ),
  ]
}

export function requestedModel(exchange: Exchange): string {
  const inPath = protocolOf(exchange)?.path.exec(endpointIn(exchange.path))?.[1]
  return inPath ? unescape(inPath) : textIn(objectIn(exchange.request).model)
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
  const { contentType } = response
  const events = isEventStream(contentType, bytes) ? eventObjects(text) : protocol.events?.(bytes, contentType)
  const body = events ? protocol.assemble(events) : parseJson(text)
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
  const usage = tokensIn(body.usage)
  if (usage.input_tokens === undefined) return undefined
  return { messages: [], finishReasons: [], model: textIn(body.model), usage: { output_tokens: 0, ...usage } }
}
