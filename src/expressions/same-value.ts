import { isDeepStrictEqual } from 'node:util'

function isNumber(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint'
}

function entriesOf(value: object): Map<unknown, unknown> {
  return value instanceof Map ? value : new Map(Object.entries(value).filter(([, item]) => item !== undefined))
}

/** Deep equality, whatever the order of keys, in which a whole number equals the same fractional one. */
export function sameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (isNumber(a) && isNumber(b)) return typeof a !== typeof b && Number(a) === Number(b)
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false
  if (Array.isArray(a) || Array.isArray(b)) {
    return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, i) => sameValue(item, b[i]))
  }
  if (!isRecord(a) || !isRecord(b)) return isDeepStrictEqual(a, b) && isDeepStrictEqual(a.valueOf(), b.valueOf())
  const [left, right] = [entriesOf(a), entriesOf(b)]
  return left.size === right.size && [...left].every(([key, item]) => right.has(key) && sameValue(item, right.get(key)))
}

/** Data, as opposed to a timestamp, a duration, a type or bytes. */
export function isRecord(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false
  const prototype: unknown = Object.getPrototypeOf(value)
  return prototype === Object.prototype || prototype === null || value instanceof Map
}
