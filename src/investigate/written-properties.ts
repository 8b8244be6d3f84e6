import { isObject, type JsonObject, jsonText } from '../domain/json.ts'
import type { Property } from '../domain/property.ts'
import type { Suite } from '../domain/suite.ts'
import { PROPERTY_LISTS } from '../suite/schema/property-schema.ts'

/** Required, these look for one answer or action, which is the right one only for the case as it was written. */
const ANSWER_ORACLES = new Set(
  'equals contains regex states similar pairwise tool_called retrieved recall final_state emitted golden_trace http_status'.split(
    ' ',
  ),
)
/** These may say anything. On a case they are taken to be about its answer, and on the suite about every input. */
const OPEN_ORACLES = new Set(['expr', 'custom', 'judge', 'one_of', 'range'])

/** Whether the property asks for a particular answer, and so says nothing once the question or its evidence is another. */
export function demandsAnswer(property: Property, suite: Suite): boolean {
  if (/\bexpected\b/.test(jsonText(property.options))) return true
  if (property.forbidden) return false
  return (
    ANSWER_ORACLES.has(property.oracle) || (OPEN_ORACLES.has(property.oracle) && !suite.properties?.includes(property))
  )
}

export function isAboutRetrieval({ oracle }: Property): boolean {
  return ['retrieved', 'retrieved_only', 'recall'].includes(oracle)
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
