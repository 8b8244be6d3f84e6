import * as z from 'zod'
import { isObject, type Json, type JsonObject } from '../domain/json.ts'
import { ORACLES } from '../oracles/list.ts'
import type { Oracle } from '../oracles/oracle.ts'
import { caseSchema } from './schema/case-schema.ts'
import { PROPERTY_LISTS, propertySchema } from './schema/property-schema.ts'
import { suiteSchema } from './schema/suite-schema.ts'

const DRAFT = 'http://json-schema.org/draft-07/schema#'
const TEMPLATE = { type: 'string', pattern: '\\{\\{' }
const VARIABLE = { type: 'string', pattern: '\\$\\{' }
const VARIABLE_KEYS = ['target', 'environment', 'gateway', 'models']

/** The JSON Schema of a suite file, for editors. */
export function suiteJsonSchema(): JsonObject {
  const definitions: JsonObject = {}
  const suite = withProperties(convert(suiteSchema, 'suite', definitions))
  const keys = suite.properties as Record<string, JsonObject>
  const items = {
    if: { type: 'string' },
    else: { if: { type: 'object', required: ['from'] }, else: reference('case') },
  }
  keys.cases = { description: keys.cases!.description!, type: ['array', 'string'], minItems: 1, items }
  return { $schema: DRAFT, title: 'Passband suite', ...suite, definitions: withCase(definitions) }
}

/** The JSON Schema of one document of a case file: a case, a list of them, or such a list under `cases`. */
export function caseFileJsonSchema(): JsonObject {
  const list = { type: 'array', items: reference('case') }
  const wrapper = {
    type: 'object',
    properties: { $schema: { type: 'string' }, cases: list },
    additionalProperties: false,
  }
  return {
    $schema: DRAFT,
    title: 'Passband cases',
    if: { type: 'array' },
    then: list,
    else: { if: { type: 'object', required: ['cases'] }, then: wrapper, else: reference('case') },
    definitions: withCase({}),
  }
}

function reference(name: string): JsonObject {
  return { $ref: `#/definitions/${name}` }
}

function withCase(definitions: JsonObject): JsonObject {
  const testCase = withProperties(convert(caseSchema, 'case', definitions))
  const property = propertyJsonSchema(definitions)
  return {
    ...definitions,
    case: { ...testCase, anyOf: [{ required: ['input'] }, { required: ['turns'] }] },
    property,
    relation: { allOf: [reference('property'), { type: 'object', required: ['change'] }] },
  }
}

/** Fills in what the loader checks in steps of its own: the properties, and the keys that may hold variables. */
function withProperties(schema: JsonObject): JsonObject {
  const keys = { ...(schema.properties as Record<string, JsonObject>) }
  for (const list of PROPERTY_LISTS) {
    keys[list] = { ...keys[list], items: reference(list === 'relations' ? 'relation' : 'property') }
  }
  for (const key of VARIABLE_KEYS) if (keys[key]) keys[key] = allowing(VARIABLE, keys[key], false)
  return { ...schema, properties: keys }
}

/** Editors complete and check the options of the oracle that `oracle` names. */
function propertyJsonSchema(definitions: JsonObject): JsonObject {
  const { additionalProperties: _, ...common } = convert(propertySchema, 'property', definitions)
  const keys = common.properties as Record<string, JsonObject>
  const choices = ORACLES.map(({ name, summary }) => ({ const: name, description: `Matches when ${summary}` }))
  const commonKeys = Object.fromEntries(Object.keys(keys).map((key) => [key, true]))

  const branchOf = (oracle: Oracle): JsonObject => {
    const options = allowing(TEMPLATE, convert(oracle.options, oracle.name, definitions), true)
    return {
      if: { properties: { oracle: { const: oracle.name } }, required: ['oracle'] },
      then: withKeys(options, commonKeys),
    }
  }
  return {
    ...common,
    properties: { ...keys, oracle: { ...keys.oracle, anyOf: choices } },
    allOf: ORACLES.map(branchOf),
  }
}

function withKeys(options: JsonObject, keys: JsonObject): JsonObject {
  const alternatives = ['anyOf', 'oneOf'].find((keyword) => Array.isArray(options[keyword]))
  if (!alternatives) return { ...options, properties: { ...keys, ...(options.properties as JsonObject) } }
  return { ...options, [alternatives]: (options[alternatives] as JsonObject[]).map((one) => withKeys(one, keys)) }
}

/** Lets a placeholder stand for any plain value inside the schema, and with `forWholes` for a list or mapping too. */
function allowing(placeholder: JsonObject, schema: JsonObject, forWholes: boolean): JsonObject {
  const inner = (part: Json): Json => (isObject(part) ? allowing(placeholder, part, forWholes) : part)
  const value = (part: Json): Json => {
    if (!isObject(part)) return part
    const { description, ...rest } = part
    const takesAnyText =
      Object.keys(rest).length === 0 ||
      (rest.type === 'string' && !(rest.enum ?? rest.pattern ?? rest.format ?? rest.const))
    if (takesAnyText) return part
    if (!forWholes && (rest.type === 'object' || rest.type === 'array')) return inner(part)
    return { ...(description && { description }), anyOf: [inner(rest), placeholder] }
  }

  const result = { ...schema }
  if (isObject(schema.properties)) {
    result.properties = Object.fromEntries(Object.entries(schema.properties).map(([key, part]) => [key, value(part)]))
  }
  for (const keyword of ['items', 'additionalProperties']) if (schema[keyword]) result[keyword] = value(schema[keyword])
  for (const keyword of ['anyOf', 'oneOf', 'allOf']) {
    const parts = schema[keyword]
    if (Array.isArray(parts)) result[keyword] = parts.map(inner)
  }
  return result
}

/** zod numbers the definitions of each conversion from 0, so they move to `definitions` under names of their own. */
function convert(schema: z.ZodType, name: string, definitions: JsonObject): JsonObject {
  const converted = z.toJSONSchema(schema, { target: 'draft-7', io: 'input', unrepresentable: 'any' })
  const renamed = JSON.stringify(converted).replaceAll('"#/definitions/', `"#/definitions/${name}`)
  const { $schema: _, definitions: own = {}, ...rest } = JSON.parse(renamed) as JsonObject
  for (const [key, definition] of Object.entries(own as JsonObject)) definitions[`${name}${key}`] = definition
  return rest
}
