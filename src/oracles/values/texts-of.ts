import { type Json, jsonText } from '../../domain/json.ts'
import { parsedIfJson } from '../../expressions/parse-output.ts'

function escapedStrings(value: Json): string[] {
  if (typeof value === 'string') return jsonText(value).length === value.length + 2 ? [] : [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(escapedStrings) : []
}

/** A value as text to search: itself, or its JSON, and what the escapes of JSON hide: quotes, line breaks and `\u00fc`. */
export function textsOf(value: Json): string[] {
  if (typeof value === 'string') {
    const parsed = value.includes('\\') ? parsedIfJson(value) : value
    return parsed === value ? [value] : [value, ...textsOf(parsed as Json)]
  }
  if (value === null) return []
  const json = jsonText(value)
  return json.includes('\\') ? [json, ...escapedStrings(value)] : [json]
}
