import type { Json, JsonObject } from '../../domain/json.ts'
import type { Usage } from '../../domain/reply.ts'

/** What a response says. `messages` are in the provider's shape. */
export interface Answer {
  messages: Json[]
  finishReasons: string[]
  model?: string
  systemFingerprint?: string
  usage: Usage
}

/** How the responses of one of the providers' APIs are read. */
export interface Api {
  /** `undefined` if the body is not of this API. */
  read(body: JsonObject): Answer | undefined
  /** The body that a stream, or the start of one, stands for. */
  assemble(events: JsonObject[]): JsonObject
}
