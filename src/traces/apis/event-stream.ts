import { createParser } from 'eventsource-parser'
import { asText, parseJson, type Json } from '../../domain/json.ts'

export const EVENT_STREAM = 'text/event-stream'

export interface StreamEvent {
  event?: string
  data: Json
}

/** Some compatible servers give a stream another type. */
export function isEventStream(contentType: string, body: Buffer): boolean {
  return contentType.toLowerCase().startsWith(EVENT_STREAM) || /^\s*(data|event):/.test(body.toString('utf8', 0, 20))
}

export function readEvents(text: string): StreamEvent[] {
  const events: StreamEvent[] = []
  const parser = createParser({ onEvent: ({ event, data }) => events.push({ event, data: parseJson(data) ?? data }) })
  // Some servers leave out the blank line after the last event.
  parser.feed(`${text}\n\n`)
  return events
}

export function eventText({ event, data }: StreamEvent): string {
  return `${event ? `event: ${event}\n` : ''}data: ${asText(data).replaceAll('\n', '\ndata: ')}\n\n`
}
