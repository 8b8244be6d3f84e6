import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { type Entry, valueAt } from '../../files/entry.ts'
import { TARGETS } from '../../targets/list.ts'

/** The suite file as it would be with one of its `variants` written in. */
export function withVariant(suite: Entry<JsonObject>, name: string): Entry<JsonObject> {
  const variant = (valueAt(suite.value, ['variants', name]) ?? {}) as JsonObject
  const kindOf = ({ target }: JsonObject): string | undefined =>
    TARGETS.find((kind) => valueAt(target, [kind.name]) !== undefined)?.name
  const isOtherKind = (kindOf(variant) ?? kindOf(suite.value)) !== kindOf(suite.value)
  return {
    value: merged(isOtherKind ? { ...suite.value, target: {} } : suite.value, variant) as JsonObject,
    placeOf: (path) => suite.placeOf(valueAt(variant, path) === undefined ? path : ['variants', name, ...path]),
  }
}

/** A null takes the key away. */
function merged(under: Json | undefined, over: Json): Json {
  if (!isObject(under) || !isObject(over)) return over
  const entries = Object.entries({ ...under, ...over }).filter(([key]) => over[key] !== null)
  return Object.fromEntries(
    entries.map(([key, value]) => [key, Object.hasOwn(over, key) ? merged(valueAt(under, [key]), value) : value]),
  )
}
