import type { Json } from '../../domain/json.ts'

function escapedStrings(value: Json): string[] {
  if (typeof value === 'string') return JSON.stringify(value).length === value.length + 2 ? [] : [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(escapedStrings) : []
}

/** A value as text to search: itself, or its JSON and the strings whose quotes and line breaks the JSON hides. */
export function textsOf(value: Json): string[] {
  if (typeof value === 'string') return [value]
  if (value === null) return []
  const json = JSON.stringify(value)
  return json.includes('\\') ? [json, ...escapedStrings(value)] : [json]
}
