import { type Json, parseJson } from '../domain/json.ts'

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
