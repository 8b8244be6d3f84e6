import { isObject, type Json } from '../domain/json.ts'
import type { Place } from '../domain/problem.ts'

export type KeyPath = readonly (string | number)[]

/** A value that knows where its parts stand in a file. */
export interface Entry<Value = Json> {
  value: Value
  /** The same, with a number such as `3.10` as the text that was typed. Absent if the file has none. */
  typed?: Json
  /** The place of the key or item at `path`; if there is none, of the nearest one above it. */
  placeOf(path: KeyPath): Place
  /** Only for a row of a table, whose cells are all text: the place of the header that starts with this key. */
  columnPlace?(key: string): Place
}

export function entryAt(entry: Entry, ...path: KeyPath): Entry {
  return {
    value: valueAt(entry.value, path) ?? null,
    typed: valueAt(entry.typed, path),
    placeOf: (rest) => entry.placeOf([...path, ...rest]),
  }
}

export function valueAt(root: unknown, path: readonly PropertyKey[]): Json | undefined {
  let value = root
  for (const key of path) {
    if (!(isObject(value) || Array.isArray(value)) || !Object.hasOwn(value, key)) return undefined
    value = Reflect.get(value, key)
  }
  return value as Json | undefined
}

/** The items of a list, nothing for an empty document, and any other value by itself. */
export function itemsOf(entry: Entry, most = Infinity): Entry[] {
  if (entry.value === null) return []
  return Array.isArray(entry.value) ? entry.value.slice(0, most).map((_, index) => entryAt(entry, index)) : [entry]
}
