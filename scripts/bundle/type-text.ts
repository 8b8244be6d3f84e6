import type * as z from 'zod'

type Schema = z.core.JSONSchema.JSONSchema
type Part = Schema | boolean | undefined

/** A JSON Schema, as zod writes one, as a TypeScript type. */
export function typeText(schema: Part, indent = ''): string {
  if (typeof schema !== 'object') return 'unknown'
  const alternatives = schema.anyOf ?? schema.oneOf
  if (alternatives) return alternatives.map((one) => typeText(one, indent)).join(' | ')
  if (Array.isArray(schema.type)) return schema.type.map((type) => typeText({ ...schema, type }, indent)).join(' | ')
  if (schema.const !== undefined) return JSON.stringify(schema.const)
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ')
  if (schema.prefixItems) return `[${schema.prefixItems.map((item) => typeText(item, indent)).join(', ')}]`
  if (schema.type === 'array') return `Array<${typeText(schema.items as Part, indent)}>`
  if (schema.type === 'object') return objectText(schema, indent)
  return schema.type === 'integer' ? 'number' : (schema.type ?? 'unknown')
}

function objectText({ properties, required = [], additionalProperties }: Schema, indent: string): string {
  if (!properties) return `Record<string, ${typeText(additionalProperties, indent)}>`
  const inner = `${indent}    `
  const lines = Object.entries(properties).map(
    ([key, value]) => `${inner}${key}${required.includes(key) ? '' : '?'}: ${typeText(value, inner)};\n`,
  )
  return `{\n${lines.join('')}${indent}}`
}
