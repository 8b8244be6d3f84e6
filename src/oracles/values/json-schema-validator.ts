import path from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Ajv, AnySchemaObject, ErrorObject, Options } from 'ajv'
import Big from 'big.js'
import { isObject, type Json, jsonText } from '../../domain/json.ts'
import { mapLeaves } from '../../domain/map-strings.ts'
import { readData } from '../../files/read-data.ts'

/** What is wrong with a value, each as "place: problem". Empty if it is valid. */
export type Validate = (value: Json) => string[]

export interface SchemaSource {
  /** The folder that file names, and a `$ref` to a file, are relative to. */
  dir?: string
  /** Whether `format` is checked, or is only a note, as draft 2020-12 has it. Default: checked. */
  formats?: boolean
  /** Told of each file that is read. */
  onFile?(file: string): void
  /** Told of each keyword that JSON Schema does not have, and that so checks nothing. */
  onUnknownKeyword?(keyword: string): void
}

type AjvClass = new (options: Options) => Ajv

async function classFor(schema: Json): Promise<AjvClass> {
  const draft = isObject(schema) && typeof schema.$schema === 'string' ? schema.$schema : ''
  if (draft.includes('2019-09')) return (await import('ajv/dist/2019.js')).default.Ajv2019
  if (/draft-0[467]/.test(draft) || (draft === '' && hasItemLists(schema))) return (await import('ajv')).default.Ajv
  return (await import('ajv/dist/2020.js')).default.Ajv2020
}

/** Each schema gets an Ajv of its own, so that ids cannot collide. The meta-schema, which is slow to compile, is shared. */
const metaValidators = new Map<AjvClass, Ajv>()

/** Ajv knows no `bigint`. */
function withDoubles(value: Json, doubleOf: (whole: bigint) => number): Json {
  return mapLeaves(value, (leaf) => (typeof leaf === 'bigint' ? doubleOf(leaf) : leaf))
}

/** Whole numbers that round to one double get neighbouring ones, in their order, so that no id passes for another. */
function apartFrom(taken: Map<number, bigint>): (whole: bigint) => number {
  return (whole) => {
    let double = Number(whole)
    const step = Math.abs(double) * Number.EPSILON * (whole > (taken.get(double) ?? whole) ? 1 : -1)
    while (Number.isFinite(double) && (taken.get(double) ?? whole) !== whole) double += step
    taken.set(double, whole)
    return double
  }
}

function validSchema(schema: Json, Draft: AjvClass): AnySchemaObject {
  if (!metaValidators.has(Draft)) metaValidators.set(Draft, new Draft({ strict: false, logger: false }))
  const meta = metaValidators.get(Draft)!
  // The class is already chosen for the draft, and knows only one spelling of its address.
  const plain = (isObject(schema) ? { ...schema, $schema: undefined } : schema) as AnySchemaObject
  if (meta.validateSchema(plain) !== true) throw new Error(describe(meta.errors![0]!))
  return plain
}

/** Drafts before 2020 write a tuple as a list under `items`. */
function hasItemLists(schema: Json): boolean {
  if (typeof schema !== 'object' || schema === null) return false
  return (isObject(schema) && Array.isArray(schema.items)) || Object.values(schema).some(hasItemLists)
}

/** Ajv refuses a format that it does not know, where the standard takes it for a note. */
function allowOwnFormats(ajv: Ajv, schema: Json): void {
  if (typeof schema !== 'object' || schema === null) return
  const format = isObject(schema) ? schema.format : undefined
  if (typeof format === 'string' && !Object.hasOwn(ajv.formats, format)) ajv.addFormat(format, true)
  for (const part of Object.values(schema)) allowOwnFormats(ajv, part)
}

/** In binary floating point, 19.99 is not a multiple of 0.01. */
function useExactMultiples(ajv: Ajv): void {
  ajv.removeKeyword('multipleOf').addKeyword({
    keyword: 'multipleOf',
    type: 'number',
    schemaType: 'number',
    errors: false,
    error: { message: ({ schema }) => `must be a multiple of ${schema}` },
    validate: (step: number, value: number) => Number.isFinite(value) && new Big(value).mod(step).eq(0),
  })
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const more: unknown =
    params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues ?? params.allowedValue
  return `${instancePath || 'the value'} ${message}${more === undefined ? '' : `: ${jsonText(more)}`}`
}

/**
 * Compiles a JSON Schema, or the one in a file of this name. The draft is 2020-12 unless `$schema` names another. Throws
 * for a schema that is not valid. A `$ref` may name a file; nothing is fetched.
 */
export async function compileSchema(schema: Json, source: SchemaSource = {}): Promise<Validate> {
  const dir = source.dir ?? '.'
  const file = typeof schema === 'string' ? path.resolve(dir, schema) : undefined
  const base = pathToFileURL(file ?? path.resolve(dir, 'inline-schema'))

  const wholes = new Map<number, bigint>()
  const noted = apartFrom(wholes)

  async function read(name: string): Promise<Json> {
    source.onFile?.(name)
    return withDoubles(await readData(name), noted)
  }

  async function loadSchema(reference: string): Promise<AnySchemaObject> {
    const url = new URL(reference, base)
    if (url.protocol !== 'file:')
      throw new Error(`it refers to ${reference}, and schemas are not fetched; save that one as a file`)
    const referenced = await read(fileURLToPath(url))
    allowOwnFormats(ajv, referenced)
    return validSchema(referenced, Draft)
  }

  function warn(message: unknown): void {
    const keyword = /unknown keyword: "(.*)"/.exec(String(message))?.[1]
    if (keyword) source.onUnknownKeyword?.(keyword)
  }

  const root = file ? await read(file) : withDoubles(schema, noted)
  if (typeof root === 'boolean') return () => (root ? [] : ['the schema allows no value'])
  if (!isObject(root)) throw new Error('a schema is an object')
  const Draft = await classFor(root)
  const ajv: Ajv = new Draft({
    validateSchema: false,
    strict: false,
    strictSchema: 'log',
    validateFormats: source.formats ?? true,
    allErrors: true,
    ownProperties: true,
    logger: { log: warn, warn, error: warn },
    loadSchema,
  })
  const addFormats = (await import('ajv-formats')).default.default
  addFormats(ajv)
  allowOwnFormats(ajv, root)
  useExactMultiples(ajv)
  const validate = await ajv.compileAsync({ $id: base.href, ...validSchema(root, Draft), $async: false })
  return (value) =>
    validate(withDoubles(value, apartFrom(new Map(wholes)))) ? [] : [...new Set(validate.errors!.map(describe))]
}
