import { isObject, type Json } from '../domain/json.ts'

export type Replace = (text: string) => string

const SMALLEST_IDENTIFIER = 10_000_000

/** Replaces wherever a value can hold a secret or personal data: in its keys, its long numbers, and its strings. */
export function mapTexts(value: Json, replace: Replace, inString = replace): Json {
  if (typeof value === 'string') return inString(value)
  if (typeof value === 'number') return mapNumber(value, replace)
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, replace, inString))
  if (!isObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [replace(key), mapTexts(item, replace, inString)]),
  )
}

/** A long whole number may be a card's or an account's. It stays a number if its replacement can be one. */
export function mapNumber(value: number, replace: Replace): number | string {
  if (!Number.isInteger(value) || value < SMALLEST_IDENTIFIER) return value
  const text = replace(String(value))
  return String(Number(text)) === text ? Number(text) : text
}
