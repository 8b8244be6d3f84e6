import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { canonicalJson, isObject, type Json } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { ToolCall } from '../../domain/reply.ts'
import { argumentsOf } from '../tools/arguments.ts'

const VOLATILE = {
  uuid: /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  timestamp: /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?/g,
}

const names = z.array(z.string().min(1))

export const goldenOptions = z.strictObject({
  file: z.string().min(1).describe('The YAML file of golden traces, by case. `passband golden` writes it.'),
  args: z
    .union([names, z.record(z.string(), names)])
    .optional()
    .describe(
      'The arguments to keep: one list, or a list for each tool, where a tool that is not listed keeps none. By default, all.',
    ),
  mask: names.default([]).describe('Fields, at any depth, that must be there but may have any value.'),
  mask_values: z
    .array(z.enum(['uuid', 'timestamp']))
    .default([])
    .describe('Kinds of volatile value to mask wherever they stand.'),
  ignore: names.default([]).describe('Tools whose calls are left out.'),
  any_order: names
    .default([])
    .describe('Independent tools: calls of these that follow one another may come in any order.'),
})
export type GoldenOptions = z.output<typeof goldenOptions>

export const stepSchema = z.strictObject({
  tool: z.string().min(1),
  args: jsonValue.optional(),
  failed: z.boolean().optional(),
})
export type GoldenStep = z.output<typeof stepSchema>

function masked(value: Json, options: GoldenOptions): Json {
  if (typeof value === 'string')
    return options.mask_values.reduce((text, kind) => text.replaceAll(VOLATILE[kind], `<${kind}>`), value)
  if (Array.isArray(value)) return value.map((item) => masked(item, options))
  if (!isObject(value)) return value
  const keys = Object.keys(value).toSorted()
  return Object.fromEntries(
    keys.map((key) => [key, options.mask.includes(key) ? '<masked>' : masked(value[key]!, options)]),
  )
}

function chosen(tool: string, given: Json, { args }: GoldenOptions): Json {
  if (!args) return given
  const kept = Array.isArray(args) ? args : (ownValue(args, tool) ?? [])
  const entries = Object.entries(isObject(given) ? given : {})
  return Object.fromEntries(entries.filter(([name]) => kept.includes(name)))
}

export function lineOf({ tool, args, failed }: GoldenStep): string {
  return `${tool}${args === undefined ? '' : ` ${canonicalJson(args)}`}${failed ? ' (failed)' : ''}`
}

/** Puts each stretch of independent calls in one fixed order. */
function ordered(steps: GoldenStep[], independent: string[]): GoldenStep[] {
  const stretches: GoldenStep[][] = []
  for (const step of steps) {
    const last = stretches.at(-1)
    if (last && independent.includes(step.tool) && independent.includes(last[0]!.tool)) last.push(step)
    else stretches.push([step])
  }
  return stretches.flatMap((stretch) => stretch.toSorted((a, b) => (lineOf(a) < lineOf(b) ? -1 : 1)))
}

/** The normal form of a trace. A stored one goes through it too, so that it may be edited by hand. */
export function normalised(steps: readonly GoldenStep[], options: GoldenOptions): GoldenStep[] {
  const kept = steps.filter(({ tool }) => !options.ignore.includes(tool))
  const plain = kept.map(({ tool, args: given, failed }) => {
    const args = masked(chosen(tool, given ?? {}, options), options)
    return { tool, ...(canonicalJson(args) !== '{}' && { args }), ...(failed && { failed }) }
  })
  return ordered(plain, options.any_order)
}

export function stepsOf(calls: readonly ToolCall[], options: GoldenOptions): GoldenStep[] {
  return normalised(
    calls.map((call) => ({ tool: call.name, args: argumentsOf(call), failed: call.error !== undefined })),
    options,
  )
}
