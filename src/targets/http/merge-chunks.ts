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
    if (lists.length > 0) body[key] = joined(lists, key === 'messages' ? restatesMessages : sumsUpCalls)
  }
  // A stream of nothing but text may have left its calls out, so it gives no trace rather than an empty one.
  const calls = body.tool_calls || body.messages ? [] : streamedCalls(objects)
  return calls.length > 0 ? { ...body, tool_calls: calls as unknown as Json } : body
}

const isSame = (a: Json | undefined, b: Json | undefined): boolean => canonicalJson(a) === canonicalJson(b)

function joined(lists: Json[][], replaces: (known: Json[], next: Json[]) => boolean): Json[] {
  const known: Json[] = []
  for (const next of lists) {
    if (replaces(known, next)) known.length = 0
    for (const item of next) known.push(item)
  }
  return known
}

/** A list that starts as the conversation does is all of it again, perhaps with its last message grown. */
function restatesMessages(known: Json[], next: Json[]): boolean {
  return next.length >= known.length && isSame(next[0], known[0])
}

/** A list may sum up those before it. But one call that comes twice was made twice. */
function sumsUpCalls(known: Json[], next: Json[]): boolean {
  return next.length > 1 && known.every((call, index) => isSame(call, next[index]))
}
