import { isObject, type Json } from '../domain/json.ts'
import { ownValue } from '../domain/own-value.ts'
import { mayBeJsonText } from './dialect.ts'
import { withFields } from './parse-output.ts'

/** The value at a plain path, as an expression would find it, or `undefined`. */
export function valueAt(scope: object, path: readonly (string | number)[]): Json | undefined {
  let value = scope as Json | undefined
  let previous: string | number | undefined
  for (const key of path) {
    if (mayBeJsonText(previous)) value = withFields(value)
    if (typeof key === 'number') value = Array.isArray(value) ? value[key] : undefined
    else value = isObject(value) ? ownValue(value, key) : undefined
    previous = key
  }
  return value
}
