import { isObject, type Json, numberOf } from '../domain/json.ts'
import { isRecord } from './same-value.ts'

/** A result of the library as JSON: whole numbers come back as BigInt, and timestamps as dates. */
export function fromCel(value: unknown): Json {
  if (typeof value === 'bigint') return numberOf(String(value))
  if (typeof value !== 'object' || value === null) return (value ?? null) as Json
  if (Array.isArray(value)) return value.map(fromCel)
  if (value instanceof Date) return value.toISOString()
  if (!isRecord(value)) return String(value as unknown)
  const entries: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value)
  const present = entries.filter(([, item]) => item !== undefined)
  return Object.fromEntries(present.map(([key, item]) => [String(key), fromCel(item)]))
}

/** The library tells types by `constructor`, which data may have as a key. It takes such an object as a Map. */
export function withMaps(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withMaps)
  if (!isObject(value)) return value
  const entries = Object.entries(value).map(([key, item]) => [key, withMaps(item)] as const)
  return Object.hasOwn(value, 'constructor') ? new Map(entries) : Object.fromEntries(entries)
}
