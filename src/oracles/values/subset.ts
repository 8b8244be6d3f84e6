import { isObject, type Json } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import { sameValue } from '../../expressions/same-value.ts'

export interface Difference {
  path: (string | number)[]
  wanted: Json
  found: Json | undefined
}

export function fieldOf(value: Json | undefined, key: string): Json | undefined {
  return isObject(value) ? ownValue(value, key) : undefined
}

/** The first place where `found` lacks what `wanted` has. Objects may have more keys; lists must be as long. */
export function subsetDifference(found: Json | undefined, wanted: Json): Difference | undefined {
  if (typeof wanted !== 'object' ? sameValue(found, wanted) : found === wanted) return undefined
  const bothLists = Array.isArray(wanted) && Array.isArray(found) && found.length === wanted.length
  if (!bothLists && !(isObject(wanted) && isObject(found))) return { path: [], wanted, found }
  for (const [key, item] of Array.isArray(wanted) ? wanted.entries() : Object.entries(wanted)) {
    const inner = subsetDifference(typeof key === 'number' ? (found as Json[])[key] : fieldOf(found, key), item)
    if (inner) return { ...inner, path: [key, ...inner.path] }
  }
  return undefined
}
