import { hash } from 'node:crypto'
import { parseJson, type Json } from '../../domain/json.ts'
import type { Provider } from '../../domain/world.ts'
import { NO_QUOTA, PASSING_ERROR } from '../../models/transient.ts'
import { isEventStream, readEvents, type StreamEvent } from '../../traces/apis/event-stream.ts'
import { objectIn, textIn } from '../../traces/json-parts.ts'

export const KEY_IN_QUERY = /([?&][\w-]*(?:key|token)=)[^&]*/gi

/** A request that the application makes of its model's provider. */
export interface ModelRequest {
  provider: Provider
  method: string
  /** After the base URL and its version, with the query: `/chat/completions`. */
  path: string
  headers: Headers
  bytes: Uint8Array<ArrayBuffer>
  /** Where it goes if it is live. */
  url: string
  /** Why it must not be sent there. */
  refusal?: string
  signal?: AbortSignal | null
}

/** A request with as much of its response as has come. */
export interface Exchange {
  /** Its place among the run's exchanges and simulated calls. */
  at: number
  turn: number
  method: string
  path: string
  request: Json
  response?: { status: number; contentType: string; chunks: Uint8Array[]; ended: boolean }
  /** Why the provider could not be reached, or broke off. */
  broken?: string
}

/** A request's JSON. An upload is known by its digest, which leaves out the boundary that is drawn for each request. */
export function requestBody({ bytes, headers }: ModelRequest): Json {
  if (bytes.length === 0) return null
  const json = parseJson(Buffer.from(bytes).toString())
  if (json !== undefined) return json
  const boundary = /boundary="?([^";]+)/.exec(headers.get('content-type') ?? '')?.[1]
  const content = Buffer.from(bytes).toString('latin1')
  return { sha256: hash('sha256', boundary ? content.replaceAll(boundary, '') : content) }
}

/** How the provider failed, if trying again may mend it. */
export function transientFailure({ response, broken }: Exchange): string | undefined {
  if (broken !== undefined) return `could not be reached (${broken})`
  if (!response) return undefined
  const bytes = Buffer.concat(response.chunks)
  if (response.status === 429 && bytes.includes(NO_QUOTA)) return `answered 429 (${NO_QUOTA})`
  if (response.status === 429 || response.status >= 500) return `answered ${response.status}`
  // A stream has sent its status by the time that the provider gives up.
  if (!isEventStream(response.contentType, bytes)) return undefined
  const kind = readEvents(bytes.toString())
    .flatMap(errorKindsIn)
    .find((name) => PASSING_ERROR.test(name))
  return kind && `broke off its stream (${kind})`
}

export function isTransient(exchange: Exchange): boolean {
  return transientFailure(exchange) !== undefined
}

function errorKindsIn({ data }: StreamEvent): string[] {
  const event = objectIn(data)
  const error = objectIn(event.error ?? objectIn(event.response).error ?? (event.type === 'error' ? event : null))
  return [textIn(error.type), textIn(error.code)]
}
