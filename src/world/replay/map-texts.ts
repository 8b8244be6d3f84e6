import { isObject, parseJson, type Json } from '../../domain/json.ts'

export type Replace = (text: string) => string

const SMALLEST_IDENTIFIER = 10_000_000

/** The list or object in a text such as a call's arguments, if it is JSON. */
export function embeddedJson(text: string): Json | undefined {
  return /^\s*[[{]/.test(text) ? parseJson(text) : undefined
}

/**
 * Replaces within every text and key. JSON inside a text is opened first: an escape such as `\n` just before an address
 * would otherwise be taken for part of it. What does not change keeps its spelling.
 */
export function mapTexts(value: Json, replace: Replace): Json {
  if (typeof value === 'string') return mapText(value, replace)
  if (typeof value === 'number') return mapNumber(value, replace)
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, replace))
  if (!isObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [replace(key), mapTexts(item, replace)]))
}

export function mapText(text: string, replace: Replace): string {
  const inner = embeddedJson(text)
  if (inner === undefined) return replace(text)
  const mapped = JSON.stringify(mapTexts(inner, replace))
  return mapped === JSON.stringify(inner) ? text : mapped
}

/** A long whole number may be a card's or an account's. It stays a number if its replacement can be one. */
export function mapNumber(value: number, replace: Replace): number | string {
  if (!Number.isInteger(value) || value < SMALLEST_IDENTIFIER) return value
  const text = replace(String(value))
  return String(Number(text)) === text ? Number(text) : text
}
