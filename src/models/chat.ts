import type { Host } from '../domain/host.ts'
import type { Json, JsonObject } from '../domain/json.ts'
import type { Usage } from '../domain/reply.ts'

export interface ChatCall {
  id: string
  name: string
  arguments: Json
}

export type ChatMessage =
  | { role: 'user'; content: string; files?: { name: string; mediaType: string; base64: string }[] }
  | { role: 'assistant'; parts: unknown[] }
  | { role: 'tool'; id: string; name: string; content: string; isError?: boolean }

export interface ChatRequest {
  system?: string
  messages: ChatMessage[]
  tools?: { name: string; description?: string; parameters?: JsonObject }[]
}

export interface ChatAnswer {
  text: string
  reasoning: string
  toolCalls: ChatCall[]
  /** All that the model said, with the signatures that its provider wants back in the next request. */
  parts: unknown[]
  /** With its cost, if the model has a price. */
  usage: Usage
  /** The name that the endpoint gave. */
  model: string
  /** `stop`, `length`, `tool-calls`, `content-filter`, `error` or `other`. */
  finishReason: string
}

export interface ChatOptions {
  host: Host
  signal?: AbortSignal
  fetch?: typeof fetch
}
