import type { Json, JsonObject } from '../../../domain/json.ts'
import type { Api } from '../../../traces/apis/api.ts'
import type { StreamEvent } from '../../../traces/apis/event-stream.ts'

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
export interface Protocol extends Api {
  /** Its first group, if it has one, is the model. */
  path: RegExp
  /** A request's conversation, with the system prompt as a message. */
  conversation(request: JsonObject): Json[]
  fragments(event: JsonObject): Fragment[]
  /** The chunks of a stream that is not made of server-sent events. */
  events?(body: Buffer, contentType: string): JsonObject[] | undefined
}

/** One that a script can answer. */
export interface ScriptedProtocol extends Protocol {
  write(reply: ScriptedReply, request: JsonObject): JsonObject
  stream(reply: ScriptedReply, request: JsonObject): StreamEvent[]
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
