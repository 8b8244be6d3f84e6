import { CORE_SCHEMA, floatCoreTag, intCoreTag, mergeTag, NOT_RESOLVED, type Schema } from 'js-yaml'
import { numberOf } from '../../domain/json.ts'

/** A code with leading zeros, such as `007`, and a phone number. */
const NO_NUMBER = /^[-+]?0\d+$|^\+\d{7,}$/

/**
 * YAML 1.2 with merge keys, in which every value is a JSON value with all its digits. With `asTyped`, a number that
 * would be written back differently, such as `3.10`, stays text.
 */
export function yamlSchema(asTyped = false): Schema {
  const numberTags = [intCoreTag, floatCoreTag].map((tag) => ({
    ...tag,
    resolve(source: string, isExplicit: boolean, tagName: string) {
      if (!isExplicit && NO_NUMBER.test(source)) return NOT_RESOLVED
      const value = tag.resolve(source, isExplicit, tagName)
      if (!Number.isFinite(value)) return NOT_RESOLVED
      const exact = /^-?\d+$/.test(source) ? numberOf(source) : value
      return asTyped && String(exact) !== source ? NOT_RESOLVED : (exact as number)
    },
  }))
  return CORE_SCHEMA.withTags(mergeTag, numberTags)
}
