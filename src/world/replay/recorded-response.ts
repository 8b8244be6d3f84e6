import { isUtf8 } from 'node:buffer'
import { embeddedJson, isObject, type Json, jsonText } from '../../domain/json.ts'
import type { Replace } from '../../redaction/map-texts.ts'
import { eventText, isEventStream, readEvents, type StreamEvent } from '../../traces/apis/event-stream.ts'
import type { Exchange } from '../gateway/exchange.ts'
import { textIn } from '../../traces/json-parts.ts'
import type { Fragment, Protocol } from '../gateway/protocols/protocol.ts'
import { RETRY_AT_ONCE } from '../gateway/scripted-model.ts'
import { mapText, mapOpened } from './embedded-json.ts'
import type { RecordedResponse } from './recording.ts'

const WITHOUT_BODY = new Set([204, 205, 304])

/** No header is kept but the content's type. */
export function toRecorded({ status, contentType, chunks }: NonNullable<Exchange['response']>): RecordedResponse {
  const head = { status, content_type: contentType }
  const bytes = Buffer.concat(chunks)
  if (isEventStream(contentType, bytes)) return { ...head, body: bytes.toString().split(/(?<=\n\r?\n)/) }
  return isUtf8(bytes) ? { ...head, body: bytes.toString() } : { ...head, body: bytes.toString('base64'), base64: true }
}

export function fromRecorded({ status, content_type, body, base64 }: RecordedResponse): Response {
  const bytes = Buffer.from([body].flat().join(''), base64 ? 'base64' : 'utf8')
  const headers = new Headers(content_type ? { 'content-type': content_type } : {})
  if (status >= 400) headers.set(...RETRY_AT_ONCE)
  return new Response(WITHOUT_BODY.has(status) ? null : bytes, { status, headers })
}

/** The response with its texts replaced. One in which nothing is replaced stays the same, byte for byte. */
export function mapResponse(
  response: RecordedResponse,
  protocol: Protocol | undefined,
  replace: Replace,
): RecordedResponse {
  const { body, base64 } = response
  if (base64) return response
  if (typeof body === 'string') {
    const mapped = mapText(body, replace)
    return mapped === body ? response : { ...response, body: withoutTokensText(mapped) }
  }
  const events = readEvents(body.join(''))
  const original = jsonText(events)
  for (const channel of channelsOf(events, protocol)) joinIfReplaced(channel, replace)
  const mapped = events.map(({ event, data }) => ({ event, data: mapOpened(data, replace) }))
  if (jsonText(mapped) === original) return response
  return { ...response, body: mapped.map(({ event, data }) => eventText({ event, data: withoutTokens(data) })) }
}

function channelsOf(events: StreamEvent[], protocol: Protocol | undefined): Fragment[][] {
  const channels = new Map<string, Fragment[]>()
  for (const { data } of events) {
    for (const fragment of protocol && isObject(data) ? protocol.fragments(data) : []) {
      const channel = channels.get(fragment.channel) ?? []
      channels.set(fragment.channel, channel)
      channel.push(fragment)
    }
  }
  return [...channels.values()]
}

/** A stream cuts an address into pieces that no pattern finds. Such a text moves, whole, into its first piece. */
function joinIfReplaced(channel: Fragment[], replace: Replace): void {
  const texts = channel.map(({ holder, key }) => textIn(holder[key]))
  const whole = texts.join('')
  if ([whole, ...texts].every((text) => mapText(text, replace) === text)) return
  const first = texts.findIndex((text) => text !== '')
  for (const [index, { holder, key }] of channel.entries()) holder[key] = index === first ? whole : ''
}

/** Log probabilities spell the text out once more, token by token. */
function withoutTokens(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutTokens)
  if (!isObject(value)) return value
  const emptied = (item: Json): Json => (Array.isArray(item) ? [] : null)
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, key === 'logprobs' ? emptied(item) : withoutTokens(item)]),
  )
}

function withoutTokensText(text: string): string {
  const value = embeddedJson(text)
  return value === undefined ? text : jsonText(withoutTokens(value))
}
