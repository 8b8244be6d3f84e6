import { isObject, type Json } from './json.ts'

/** The value with each of its strings changed. Keys stay as they are. */
export function mapStrings(value: Json, change: (text: string) => Json): Json {
  return mapLeaves(value, (leaf) => (typeof leaf === 'string' ? change(leaf) : leaf))
}

/** The same for all that is neither a list nor an object. */
export function mapLeaves(value: Json, change: (leaf: Json) => Json): Json {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change))
  if (!isObject(value)) return change(value)
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change)]))
}
