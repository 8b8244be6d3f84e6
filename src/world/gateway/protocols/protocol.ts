import { isObject, type Json, type JsonObject } from '../../../domain/json.ts'
import type { StreamEvent } from '../event-stream.ts'

/** What a response says. `messages` are in the provider's shape. */
export interface Answer {
  messages: Json[]
  finishReasons: string[]
  model?: string
  systemFingerprint?: string
  inputTokens?: number
  outputTokens?: number
}

/** A piece of a streamed text, at `holder[key]`. The pieces of one channel make up that text. */
export interface Fragment {
  channel: string
  holder: JsonObject
  key: string
}

/** A scripted reply, ready to be put in a provider's shape. */
export interface ScriptedReply {
  id: string
  model: string
  createdSeconds: number
  text?: string
  calls: { id: string; name: string; argumentsText: string }[]
  truncated: boolean
  inputTokens: number
  outputTokens: number
}

/** One of the providers' APIs. */
export interface Protocol {
  path: string
  /** A request's conversation, with the system prompt as a message. */
  conversation(request: JsonObject): Json[]
  /** `undefined` if the body is not of this API. */
  read(body: JsonObject): Answer | undefined
  /** The body that a stream, or the start of one, stands for. */
  assemble(events: JsonObject[]): JsonObject
  fragments(event: JsonObject): Fragment[]
  write(reply: ScriptedReply, request: JsonObject): JsonObject
  stream(reply: ScriptedReply, request: JsonObject): StreamEvent[]
}

export function objectIn(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {}
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : []
}

export function numberIn(value: Json | undefined): number | undefined {
  return typeof value === 'number' ? value : undefined
}

export function textIn(value: Json | undefined): string {
  return typeof value === 'string' ? value : ''
}

export function fragmentsIn(holder: JsonObject, keys: string[], place: Json | undefined): Fragment[] {
  return keys
    .filter((key) => typeof holder[key] === 'string')
    .map((key) => ({ channel: JSON.stringify([place, key]), holder, key }))
}

/** Text cut after each space or comma, so that a scripted stream tests the code which joins the pieces. */
export function pieces(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=[ ,:])/)
}
