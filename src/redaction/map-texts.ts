import { isObject, type Json, numberOf } from '../domain/json.ts'

/** `key` is the one that the text stands under, if it is a value in an object. */
export type Replace = (text: string, key?: string) => string

const SMALLEST_IDENTIFIER = 10_000_000

/**
 * Replaces wherever a value can hold a secret or personal data: in its keys, its long numbers, and its strings. A value
 * in which nothing is replaced is returned itself.
 */
export function mapTexts(value: Json, replace: Replace, inString = replace, under?: string): Json {
  if (typeof value === 'string') return inString(value, under)
  if (typeof value === 'number' || typeof value === 'bigint') return mapNumber(value, (text) => replace(text, under))
  if (Array.isArray(value)) {
    const items = value.map((item) => mapTexts(item, replace, inString, under))
    return items.every((item, at) => Object.is(item, value[at])) ? value : items
  }
  if (!isObject(value)) return value
  const keys = Object.keys(value)
  let entries: [string, Json][] | undefined
  keys.forEach((key, at) => {
    const [name, item] = [replace(key, under), mapTexts(value[key]!, replace, inString, key)]
    if (name !== key || !Object.is(item, value[key])) (entries ??= Object.entries(value))[at] = [name, item]
  })
  return entries ? Object.fromEntries(entries) : value
}

/** A long whole number may be a card's or an account's. It stays a number if its replacement can be one. */
export function mapNumber(value: number | bigint, replace: Replace): number | bigint | string {
  if (value < SMALLEST_IDENTIFIER || (typeof value === 'number' && !Number.isInteger(value))) return value
  const text = replace(String(value))
  if (text === String(value)) return value
  return String(numberOf(text)) === text ? numberOf(text) : text
}

export type Replacement = [start: number, end: number, by: string]

/** Parts that overlap or touch become one, so that no rest of either stays in sight. */
export function replaceParts(text: string, parts: Replacement[]): string {
  let replaced = ''
  let at = -1
  for (const [start, end, by] of parts.toSorted(([a], [b]) => a - b)) {
    if (start > at) replaced += text.slice(Math.max(at, 0), start) + by
    at = Math.max(at, end)
  }
  return replaced + text.slice(Math.max(at, 0))
}
