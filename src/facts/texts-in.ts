import { isObject, type Json } from '../domain/json.ts'
import { structureIn } from './facts-in.ts'

/** The texts in a value, and with `withKeys` also its keys. */
export function textsIn(value: Json, withKeys = false): string[] {
  const structure = typeof value === 'string' ? structureIn(value) : value
  if (structure === undefined) return [value as string]
  if (Array.isArray(structure)) return structure.flatMap((item) => textsIn(item, withKeys))
  if (!isObject(structure)) return []
  return [...(withKeys ? Object.keys(structure) : []), ...textsIn(Object.values(structure), withKeys)]
}
