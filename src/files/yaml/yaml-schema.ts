import { CORE_SCHEMA, floatCoreTag, intCoreTag, mergeTag, NOT_RESOLVED, type Schema } from 'js-yaml'

/** Whether a number would lose digits: the zeros of `007`, or the end of a 20-digit order number. */
function losesDigits(source: string): boolean {
  const digits = /^[-+]?(\d+)$/.exec(source)?.[1]
  return digits !== undefined && String(Number(digits)) !== digits
}

/** YAML 1.2 with merge keys, in which every value is a JSON value and what cannot be a faithful number stays text. */
export function yamlSchema(): Schema {
  const numberTags = [intCoreTag, floatCoreTag].map((tag) => ({
    ...tag,
    resolve(source: string, isExplicit: boolean, tagName: string) {
      if (!isExplicit && losesDigits(source)) return NOT_RESOLVED
      const value = tag.resolve(source, isExplicit, tagName)
      return Number.isFinite(value) ? value : NOT_RESOLVED
    },
  }))
  return CORE_SCHEMA.withTags(mergeTag, numberTags)
}
