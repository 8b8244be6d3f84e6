import { hash } from 'node:crypto'
import { parseJson, type Json } from '../../domain/json.ts'

export type Provider = 'openai' | 'anthropic'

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

/** Whether the provider failed in a way that trying again may mend. */
export function isTransient({ response, broken }: Exchange): boolean {
  return broken !== undefined || (response !== undefined && (response.status === 429 || response.status >= 500))
}
