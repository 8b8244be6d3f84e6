import * as z from 'zod'
import { splitDefault, table } from './markdown.ts'

export type Schema = z.core.JSONSchema.JSONSchema

const TYPE_NAMES: Record<string, string> = { string: 'text', integer: 'whole number', object: 'mapping' }

/** A definition as a user writes it. What refers to itself, as any JSON value does, becomes `{}`. */
export function written(definition: z.ZodType): Schema {
  const schema = z.toJSONSchema(definition, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      // zod leaves out the default of a value that is transformed.
      if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue
    },
  })
  return JSON.parse(JSON.stringify(schema, (key, value: unknown) => (key === '$ref' ? undefined : value))) as Schema
}

function asSchema(part: unknown): Schema | undefined {
  return typeof part === 'object' && part !== null && !Array.isArray(part) ? (part as Schema) : undefined
}

function alternatives(schema: Schema): Schema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(alternatives) ?? [schema]
}

export function keysOf(schema: Schema): [string, Schema][] {
  return Object.entries(schema.properties ?? {}).map(([key, part]) => [key, asSchema(part) ?? {}])
}

function typeOf(schema: Schema): string {
  if (schema.const !== undefined) return `\`${String(schema.const)}\``
  if (schema.enum) return schema.enum.map((value) => `\`${String(value)}\``).join(', ')
  if (schema.format === 'date' || schema.format === 'date-time') return schema.format
  if (schema.type !== 'array')
    return [schema.type ?? 'any']
      .flat()
      .map((type) => TYPE_NAMES[type] ?? type)
      .join(' or ')
  const item = typesOf(asSchema(schema.items) ?? {})
  return item.includes('`') ? `list of ${item}` : item === 'text' ? 'list of text' : 'list'
}

export function typesOf(schema: Schema): string {
  return [...new Set(alternatives(schema).map(typeOf))].join(' or ')
}

/** A row for each key under the schema, at any depth. `open` says which keys to look into. */
function rowsOf(schema: Schema, at: string, open: (path: string) => boolean): string[][] {
  const forms = alternatives(schema)
  const rows = forms.flatMap((form) => {
    const own = keysOf(form).flatMap(([key, part]) => {
      const path = at ? `${at}.${key}` : key
      const isRequired = forms.every((one) => !one.properties || one.required?.includes(key))
      return [rowOf(path, part, isRequired), ...(open(path) ? rowsOf(part, path, open) : [])]
    })
    const [item, named] = [asSchema(form.items), asSchema(form.additionalProperties)]
    const ofItems = item ? rowsOf(item, at && `${at}[]`, open) : []
    return [...own, ...ofItems, ...(named ? rowsOf(named, at ? `${at}.<name>` : '<name>', open) : [])]
  })
  return rows.filter((row, index) => rows.findIndex((other) => other.join() === row.join()) === index)
}

function rowOf(path: string, schema: Schema, isRequired: boolean): string[] {
  const description = schema.description ?? alternatives(schema).find((form) => form.description)?.description
  const { meaning, fallback } = splitDefault(description ?? '')
  const value = typeof schema.default === 'string' ? schema.default : JSON.stringify(schema.default)
  const given = schema.default === undefined || /^(\{\}|\[\])$/.test(value) ? fallback : `\`${value}\``
  return [`\`${path}\``, typesOf(schema), isRequired ? '**required**' : given, meaning]
}

/** The table of a schema's keys, or nothing if it has none. */
export function keyTable(schema: Schema, open: (path: string) => boolean = () => true): string {
  const rows = rowsOf(schema, '', open)
  return rows.length > 0 ? table(['key', 'type', 'default', 'meaning'], rows) : ''
}

export function withoutKeys(schema: Schema, drop: (key: string) => boolean): Schema {
  return { ...schema, properties: Object.fromEntries(keysOf(schema).filter(([key]) => !drop(key))) }
}
