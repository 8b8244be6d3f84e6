import { isDeepStrictEqual } from 'node:util'

function isNumber(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint'
}

function entriesOf(value: object): Map<unknown, unknown> {
  return value instanceof Map ? value : new Map(Object.entries(value).filter(([, item]) => item !== undefined))
}

let areCells = false

/** Does the work for a case that is a table's row. A cell is text for want of types, so it equals the number that it spells. */
export function withCells<Value>(isRow: boolean, work: () => Value): Value {
  areCells = isRow
  try {
    return work()
  } finally {
    areCells = false
  }
}

/** An id past 2^53 is often sent as text, because JavaScript would round it. */
function spells(text: string, number: number | bigint): boolean {
  if (typeof number === 'bigint' && !Number.isSafeInteger(Number(number))) return text.trim() === String(number)
  return (
    areCells &&
    /^\s*-?\d+(?:\.\d+|,(?!\d{3}\s*$)\d+)?\s*$/.test(text) &&
    Number(text.replace(',', '.')) === Number(number)
  )
}

/** Deep equality, whatever the order of keys or the form of an accent, in which 2 equals 2.0. */
export function sameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (isNumber(a) && isNumber(b))
    return typeof a !== typeof b && [a, b].every((one) => Number.isInteger(Number(one))) && BigInt(a) === BigInt(b)
  if (typeof a === 'string')
    return typeof b === 'string' ? a.normalize() === b.normalize() : isNumber(b) && spells(a, b)
  if (typeof b === 'string') return isNumber(a) && spells(b, a)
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
