import { embeddedJson, type Json, jsonText } from '../../domain/json.ts'
import { mapTexts, type Replace } from '../../redaction/map-texts.ts'

/**
 * Replaces within a value, and opens the JSON inside its texts first: an escape such as `\n` just before an address
 * would otherwise be taken for part of it. What does not change keeps its spelling.
 */
export function mapOpened(value: Json, replace: Replace): Json {
  return mapTexts(value, replace, (text) => mapText(text, replace))
}

export function mapText(text: string, replace: Replace): string {
  const inner = embeddedJson(text)
  if (inner === undefined) return replace(text)
  const mapped = jsonText(mapOpened(inner, replace))
  return mapped === jsonText(inner) ? text : mapped
}
