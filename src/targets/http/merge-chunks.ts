import { canonicalJson, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { streamedCalls } from '../../traces/streamed-calls.ts'

/**
 * The keys of all a stream's chunks, the later over the earlier. Calls and messages that arrive one by one are all
 * evidence, not only the last, so those lists are joined.
 */
export function mergeChunks(chunks: Json[]): JsonObject {
  const objects = chunks.filter(isObject)
  const body: JsonObject = Object.fromEntries(objects.flatMap(Object.entries))
  for (const key of ['tool_calls', 'messages']) {
    const lists = objects.map((chunk) => chunk[key]).filter((list) => Array.isArray(list))
    if (lists.length > 0) body[key] = lists.reduce(key === 'messages' ? withMessages : withCalls)
  }
  // A stream of nothing but text may have left its calls out, so it gives no trace rather than an empty one.
  const calls = body.tool_calls || body.messages ? [] : streamedCalls(objects)
  return calls.length > 0 ? { ...body, tool_calls: calls as unknown as Json } : body
}

const isSame = (a: Json | undefined, b: Json | undefined): boolean => canonicalJson(a) === canonicalJson(b)

/** A list that starts as the conversation does is all of it again, perhaps with its last message grown. */
function withMessages(known: Json[], next: Json[]): Json[] {
  return next.length >= known.length && isSame(next[0], known[0]) ? next : [...known, ...next]
}

/** A list may sum up those before it. But one call that comes twice was made twice. */
function withCalls(known: Json[], next: Json[]): Json[] {
  return next.length > 1 && known.every((call, index) => isSame(call, next[index])) ? next : [...known, ...next]
}
