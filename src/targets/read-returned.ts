import { isObject, type Json } from '../domain/json.ts'
import type { Reply } from '../domain/reply.ts'
import { knownCalls } from '../traces/known-calls.ts'
import { readReply } from '../traces/read-reply.ts'
import { isSuccess, partialReplyOf, replyOf, responseScope, statusFault } from './http/read-response.ts'
import { looksStreamed } from './http/read-stream.ts'
import type { HttpResponse } from './http/transport.ts'
import type { Session } from './target.ts'

const NO_OPTIONS = { url: '' }

/** What a target returned, as a reply. If that is not understood, the session still keeps the calls in it. */
export function readReturned(value: Json | undefined, session: Session): Reply {
  const response = responseIn(value)
  try {
    if (!response) return readReply(value ?? undefined)
    if (!isSuccess(response.status)) throw statusFault(response, 'The handler')
    return replyOf(responseScope(response, NO_OPTIONS), response.text, NO_OPTIONS)
  } catch (error) {
    session.partial = response ? partialReplyOf(response, {}, NO_OPTIONS) : knownCalls(value)
    throw error
  }
}

/** A web framework's response, which a worker sends as `$response`, or the body of a streamed one. */
function responseIn(value: Json | undefined): HttpResponse | undefined {
  if (typeof value === 'string' && looksStreamed(value)) return { status: 200, headers: {}, cookies: [], text: value }
  return isObject(value) && isObject(value.$response) ? ({ ...value.$response, cookies: [] } as never) : undefined
}
