import { isObject, type JsonObject } from '../../domain/json.ts'
import { objectIn, objectsIn, textIn } from '../json-parts.ts'
import { tokensIn } from '../read-usage.ts'
import type { Answer, Api } from './api.ts'

/** OpenAI's Responses. */
export const responsesApi: Api = { read, assemble }

function read(body: JsonObject): Answer | undefined {
  // A background response is fetched later, and what it calls would not be seen.
  if (!Array.isArray(body.output) || body.status === 'queued') return undefined
  return {
    messages: body.output,
    finishReasons: [textIn(objectIn(body.incomplete_details).reason ?? body.status)],
    model: textIn(body.model),
    usage: tokensIn(body.usage),
  }
}

function assemble(events: JsonObject[]): JsonObject {
  const last = objectIn(events.findLast((event) => isObject(event.response))?.response)
  if (objectsIn(last.output).length > 0) return last
  const finished = events.filter((event) => event.type === 'response.output_item.done')
  return { ...last, output: finished.map((event) => objectIn(event.item)) }
}
