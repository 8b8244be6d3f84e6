import { isObject, type Json } from '../domain/json.ts'
import { ownValue } from '../domain/own-value.ts'

export type KeyPath = (string | number)[]

/** Every value inside a value, itself first, with its path. */
export function* nodesIn(value: Json | undefined, path: KeyPath = []): Iterable<{ path: KeyPath; value: Json }> {
  if (value === undefined) return
  yield { path, value }
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* nodesIn(item, [...path, index])
  else if (isObject(value)) for (const [key, item] of Object.entries(value)) yield* nodesIn(item, [...path, key])
}

export function textsIn(root: Json | undefined, from: KeyPath = []): { path: KeyPath; text: string }[] {
  return [...nodesIn(root, from)].flatMap(({ path, value }) => (typeof value === 'string' ? { path, text: value } : []))
}

/** A copy with another value at `path`. */
export function withValueAt<Root extends Json>(root: Root, [key, ...rest]: KeyPath, value: Json): Root {
  if (key === undefined) return value as Root
  if (Array.isArray(root)) return root.with(Number(key), withValueAt(root[Number(key)] ?? null, rest, value)) as Root
  const object = isObject(root) ? root : {}
  const inner = ownValue<Json>(object, String(key))
  return { ...object, [key]: withValueAt(inner ?? null, rest, value) } as Root
}
