import { isObject, type JsonObject, jsonText } from '../domain/json.ts'
import type { Property } from '../domain/property.ts'
import type { Suite } from '../domain/suite.ts'
import { oracleNamed } from '../oracles/list.ts'
import { PROPERTY_LISTS } from '../suite/schema/property-schema.ts'

/** Whether the property asks for a particular answer, and so says nothing once the question or its evidence is another. */
export function demandsAnswer(property: Property, suite: Suite): boolean {
  if (/\bexpected\b/.test(jsonText(property.options))) return true
  if (property.forbidden) return false
  const { seeks } = oracleNamed(property.oracle)!
  return seeks === 'answer' || (seeks === 'anything' && !suite.properties?.includes(property))
}

export function isAboutRetrieval({ oracle }: Property): boolean {
  return oracleNamed(oracle)!.layer === 'retrieval'
}

function declaredIn(written: JsonObject | undefined, id: string): { list: string; property: JsonObject } | undefined {
  for (const list of PROPERTY_LISTS) {
    const property = [written?.[list] ?? []].flat().find((one) => isObject(one) && String(one.id as string) === id)
    if (isObject(property)) return { list, property }
  }
  return undefined
}

function withoutProperty(written: JsonObject, id: string): JsonObject {
  const declared = declaredIn(written, id)
  if (!declared) return written
  const { [declared.list]: all = [], ...rest } = written
  const others = [all].flat().filter((one) => one !== declared.property)
  return others.length > 0 ? { ...rest, [declared.list]: others } : rest
}

export function withProperty(written: JsonObject, list: string, property: JsonObject): JsonObject {
  const rest = withoutProperty(written, property.id as string)
  return { ...rest, [list]: [...[rest[list] ?? []].flat(), property] }
}

/** The case with its own copy of a property, which then applies whatever its slices are. */
export function withOwnCopy(written: JsonObject, suite: Suite, id: string, changes: JsonObject = {}): JsonObject {
  const declared = declaredIn(written, id) ?? declaredIn(suite.written, id)
  if (!declared) return written
  const { slices: _, except_slices: __, ...property } = declared.property
  const copy = { ...property, ...changes }
  if (copy.enforce === false) delete copy.require
  return withProperty(written, declared.list, copy)
}
