import * as z from 'zod'

export type Schema = z.core.$ZodType

export function definitionOf(schema: Schema): z.core.$ZodTypes['_zod']['def'] {
  return (schema as z.core.$ZodTypes)._zod.def
}

/** A schema, and all that it wraps or offers as alternatives. */
export function layersOf(schema: Schema): Schema[] {
  const def = definitionOf(schema)
  const inner = (): readonly Schema[] => {
    if (def.type === 'union') return def.options
    if (def.type === 'pipe') return def.in._zod.def.type === 'transform' ? [def.out] : [def.in, def.out]
    if (def.type === 'lazy') return [def.getter()]
    if (def.type === 'intersection') return [def.left, def.right]
    return 'innerType' in def ? [def.innerType] : []
  }
  return [schema, ...inner().flatMap(layersOf)]
}

/** The schemas that may apply at a path. zod's issues give the path, but not the keys or the description there. */
export function schemasAt(root: Schema, path: readonly PropertyKey[]): Schema[] {
  let schemas = layersOf(root)
  for (const key of path) schemas = schemasIn(schemas, key)
  return schemas
}

export function schemasIn(schemas: Schema[], key: PropertyKey): Schema[] {
  return [...new Set(schemas.flatMap((schema) => partOf(schema, key)).flatMap(layersOf))]
}

function partOf(schema: Schema, key: PropertyKey): Schema[] {
  const def = definitionOf(schema)
  if (def.type === 'array') return typeof key === 'number' ? [def.element] : []
  if (def.type === 'record') return [def.valueType]
  if (def.type === 'object' && Object.hasOwn(def.shape, key)) return [def.shape[String(key)]!]
  return []
}

export function keysOf(schemas: Schema[]): string[] {
  const keys = schemas.flatMap((schema) => {
    const def = definitionOf(schema)
    return def.type === 'object' ? Object.keys(def.shape) : []
  })
  return [...new Set(keys)]
}

export function choicesOf(schemas: Schema[]): string[] {
  const choices = schemas.flatMap((schema) => {
    const def = definitionOf(schema)
    if (def.type === 'enum') return Object.values(def.entries)
    return def.type === 'literal' ? def.values : []
  })
  return [...new Set(choices.map(String))]
}

export function descriptionOf(schemas: Schema[]): string | undefined {
  return schemas.map((schema) => z.globalRegistry.get(schema)?.description).find(Boolean)
}
