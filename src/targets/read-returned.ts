import type { Json } from '../domain/json.ts'
import type { Reply } from '../domain/reply.ts'
import { knownCalls } from '../traces/known-calls.ts'
import { readReply } from '../traces/read-reply.ts'
import type { Session } from './target.ts'

/** What a target returned, as a reply. If that is not understood, the session still keeps the calls in it. */
export function readReturned(value: Json | undefined, session: Session): Reply {
  try {
    return readReply(value)
  } catch (error) {
    session.partial = knownCalls(value)
    throw error
  }
}
