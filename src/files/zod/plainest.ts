import * as z from 'zod'
import { canonicalJson, isObject, type Json } from '../../domain/json.ts'
import { definitionOf, layersOf, type Schema, schemasIn } from './schemas-at.ts'

/**
 * The one spelling of a written value: without the keys that repeat their default, and with a list of one item as that
 * item where the schema takes either. Defaults are left out, not filled in, so that a new option changes no old hash.
 */
export function plainest<Value extends Json>(schema: Schema, written: Value): Value {
  return plainestOf(layersOf(schema), written) as Value
}

function plainestOf(schemas: Schema[], value: Json): Json {
  // Free JSON is the only recursive schema. In it, a list of one item is not that item.
  if (schemas.some((schema) => definitionOf(schema).type === 'lazy')) return value
  if (Array.isArray(value)) {
    const items = value.map((item, index) => plainestOf(schemasIn(schemas, index), item))
    return value.length === 1 && standsAlone(schemas, value[0]!) ? items[0]! : items
  }
  if (!isObject(value)) return value
  const entries = Object.entries(value).flatMap(([key, written]) => {
    const ofKey = schemasIn(schemas, key)
    const plain = plainestOf(ofKey, written)
    return isDefault(ofKey, plain) ? [] : [[key, plain] as const]
  })
  return Object.fromEntries(entries)
}

function standsAlone(schemas: Schema[], item: Json): boolean {
  if (Array.isArray(item)) return false
  return schemas.some((schema) => definitionOf(schema).type === 'union' && z.safeParse(schema, item).success)
}

function isDefault(schemas: Schema[], plain: Json): boolean {
  const definition = schemas.map(definitionOf).find((one) => one.type === 'default')
  if (!definition) return false
  return canonicalJson(plainestOf(schemas, definition.defaultValue as Json)) === canonicalJson(plain)
}
