import * as z from 'zod'
import { isObject, type JsonObject } from '../domain/json.ts'
import { compileExpression } from '../expressions/expression.ts'
import type { Read } from '../expressions/reads.ts'
import { templatesIn } from '../expressions/template.ts'
import type { Oracle } from './oracle.ts'

export function shapeOf({ options }: Oracle): Record<string, z.ZodType> | undefined {
  return options instanceof z.ZodObject ? options.shape : undefined
}

/**
 * The options with their defaults, for the questions that are asked before templates are filled in: what the oracle
 * needs and costs, and which files and models it uses. A template stays as it was written.
 */
export function draftOptions(oracle: Oracle, written: JsonObject): JsonObject {
  const whole = oracle.options.safeParse(written)
  if (whole.success && isObject(whole.data)) return whole.data
  const defaults = Object.entries(shapeOf(oracle) ?? {}).flatMap(([key, schema]) => {
    const { data } = schema.safeParse(written[key])
    return data === undefined ? [] : [[key, data]]
  })
  return { ...written, ...Object.fromEntries(defaults) }
}

/** The options that hold an expression, with its source. */
export function expressionOptions(oracle: Oracle, options: JsonObject): { key: string; source: string }[] {
  return ['path', ...(oracle.expressions ?? [])].flatMap((key) => {
    const sources = [options[key]].flat().filter((source) => typeof source === 'string')
    return sources.map((source) => ({ key, source }))
  })
}

export function templateReads(written: JsonObject): Read[] {
  return templatesIn(written).flatMap(({ source }) => compileExpression(source).reads)
}

/** A part of a definition that may depend on the options. */
export function resolved<Value extends string | string[] | boolean | undefined>(
  part: Value | ((options: unknown) => Value),
  options: unknown,
): Value {
  return typeof part === 'function' ? part(options) : part
}

export function looksAtAllRuns(oracle: Oracle, options: unknown): boolean {
  return oracle.allRuns !== undefined && (!oracle.check || (oracle.allRuns.applies?.(options) ?? true))
}
