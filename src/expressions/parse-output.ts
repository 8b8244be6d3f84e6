import { isObject, type Json, parseJson } from '../domain/json.ts'

const JSON_START = /^\s*[[{"\dtfn-]/
let last: { text: string; value: Json | undefined } | undefined

/** The value of JSON text. The checks of one run ask for the same text one after another, so the last is remembered. */
export function parseOutput(text: string): Json | undefined {
  if (last?.text !== text) last = { text, value: JSON_START.test(text) ? parseJson(text) : undefined }
  return last.value
}

/** JSON text as its value, and anything else as it is. */
export function parsedIfJson<Value>(value: Value): Value | Json {
  if (typeof value !== 'string') return value
  const parsed = parseOutput(value)
  return parsed === undefined ? value : parsed
}

const MOST_TRIES = 20
const STRING_OR_BRACKET = /"(?:\\.|[^"\\\n])*"|[{}[\]]/g

/** For reading a field: as `parsedIfJson`, but also the JSON in a code fence or amid prose. Several objects are joined. */
export function withFields<Value>(value: Value): Value | Json {
  const parsed = parsedIfJson(value)
  if (typeof parsed !== 'string') return parsed
  const found: Json[] = []
  const opening = /\{\s*"|\[\s*[{"]/g
  for (
    let start = opening.exec(parsed), tries = 0;
    start && tries < MOST_TRIES;
    start = opening.exec(parsed), tries++
  ) {
    const end = closeOf(parsed, start.index)
    const json = parseJson(parsed.slice(start.index, end))
    if (json === undefined) continue
    found.push(json)
    opening.lastIndex = end
  }
  const objects = found.filter(isObject)
  return objects.length > 0 ? Object.fromEntries(objects.flatMap((one) => Object.entries(one))) : (found[0] ?? parsed)
}

function closeOf(text: string, start: number): number {
  let depth = 0
  for (const { 0: token, index } of text.slice(start).matchAll(STRING_OR_BRACKET)) {
    if (token === '{' || token === '[') depth++
    else if (token.length === 1 && --depth === 0) return start + index + 1
  }
  return start
}
