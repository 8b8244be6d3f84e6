import { parse, stringify } from 'lossless-json'

/** A whole number is a `bigint` exactly when it is past 2^53, where a `number` would lose digits. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject

export interface JsonObject {
  [key: string]: Json
}

type Replacer = (key: string, value: unknown) => unknown

/** Reading digits as a `bigint` takes more than linear time, and no id is this long. */
const WHOLE_NUMBER = /^-?\d{1,300}$/
const MAY_HOLD_LONG_NUMBER = /(?:^|[:,[\s-])\d{16,300}(?![\w."])/

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The number that this text spells, with all its digits if it is whole. */
export function numberOf(text: string): number | bigint {
  const value = Number(text)
  return Number.isSafeInteger(value) || !WHOLE_NUMBER.test(text) ? value : BigInt(text)
}

/** The value of JSON text, or `undefined` if it is not JSON. Use it in place of `JSON.parse`, which rounds long ids. */
export function parseJson(text: string): Json | undefined {
  try {
    if (!MAY_HOLD_LONG_NUMBER.test(text)) return JSON.parse(text) as Json
    return parse(text, undefined, { parseNumber: numberOf, onDuplicateKey: ({ newValue }) => newValue }) as Json
  } catch {
    return undefined
  }
}

/** The list or object in a text such as a call's arguments, if it is JSON. */
export function embeddedJson(text: string): Json | undefined {
  return /^\s*[[{]/.test(text) ? parseJson(text) : undefined
}

/** A value as JSON text. Use it in place of `JSON.stringify`, which throws on a `bigint`. */
export function jsonText(value: unknown, indent?: number, replacer?: Replacer): string {
  try {
    return JSON.stringify(value, replacer, indent)
  } catch (error) {
    if (!(error instanceof TypeError && error.message.includes('BigInt'))) throw error
    return stringify(value, replacer, indent)!
  }
}

/** A copy of a value as JSON holds it: without what is `undefined`. */
export function jsonCopy<Copy = Json>(value: unknown): Copy {
  return parseJson(jsonText(value)) as Copy
}

/** JSON text for a reader that uses `JSON.parse`: a whole number that it would round goes as text. */
export function jsonTextForJavaScript(value: unknown): string {
  try {
    return JSON.stringify(value)
  } catch {
    return JSON.stringify(value, (_, item: unknown) => {
      if (typeof item !== 'bigint') return item
      return String(Number(item)) === String(item) ? Number(item) : String(item)
    })
  }
}

/** JSON text with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`
  if (typeof value === 'bigint') return String(value)
  if (!isObject(value)) return JSON.stringify(value) ?? 'null'
  const keys = Object.keys(value).filter((key) => value[key] !== undefined)
  return `{${keys
    .toSorted()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`)
    .join(',')}}`
}

/** A string as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : (jsonText(value) ?? '')
}
