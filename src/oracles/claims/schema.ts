import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import type { JsonObject } from '../../domain/json.ts'
import { FACT_KINDS } from '../../facts/fact.ts'
import { flagsOption, namesOption, patternsCompile } from '../option-schemas.ts'

const path = z.string().min(1).optional().describe('An expression for the value or text to read. Default: `output`.')
const model = z.string().min(1).optional().describe('The entry of `models` that is asked. Default: `judge`.')

/** A refinement: a key that would be ignored without one of some others is refused. */
function goesWith(rules: Record<string, string[]>): (value: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (value, context) => {
    for (const [key, others] of Object.entries(rules)) {
      if (value[key] === undefined || others.some((other) => value[other] !== undefined)) continue
      const names = others.map((other) => `\`${other}\``).join(' or ')
      context.addIssue({
        code: 'custom',
        path: [key],
        message: `has no effect without ${names}`,
        params: { remedy: `Add ${names}, or remove it.` },
      })
    }
  }
}

/** A refinement: this key stands with none of the others. */
function excludes(key: string, others: string[]): (value: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (value, context) => {
    for (const other of others) {
      if (value[key] === undefined || value[other] === undefined) continue
      context.addIssue({
        code: 'custom',
        path: [other],
        message: `cannot be combined with \`${key}\``,
        params: { remedy: 'Keep one of the two.' },
      })
    }
  }
}

const claimSchema = z
  .strictObject({
    path,
    pattern: z
      .string()
      .min(1)
      .optional()
      .describe('Takes the first group of this regular expression, or else all that it matches.'),
    flags: flagsOption,
    fact: z
      .enum(FACT_KINDS)
      .optional()
      .describe('Takes a fact of this kind, in any spelling. With `pattern`, from what that takes.'),
    near: namesOption
      .optional()
      .describe('Takes the fact that is nearest to one of these words, in the same sentence.'),
    unit: z
      .string()
      .min(1)
      .optional()
      .describe('Takes only facts in this unit or currency: `day`, `kg`, `EUR`. Hours, days and weeks convert.'),
    pick: z
      .enum(['first', 'last', 'all'])
      .optional()
      .describe('Which of several values to take. `all` gives a list. Default: `first`.'),
    ask: z.string().min(1).optional().describe('A narrow question that a model answers from the text.'),
    model,
    values: z.array(z.string().min(1)).min(2).optional().describe('The answers that the model chooses from.'),
    schema: z
      .record(z.string(), jsonValue)
      .optional()
      .describe("A JSON Schema for the model's answer, where that is a list or an object."),
    type: z
      .enum(['string', 'number', 'integer', 'boolean', 'date'])
      .optional()
      .describe('What the value is converted to. With `pattern` or `fact`, `boolean` says whether there is one.'),
  })
  .superRefine(patternsCompile('pattern'))
  .superRefine(
    goesWith({
      flags: ['pattern'],
      near: ['fact'],
      unit: ['fact'],
      pick: ['pattern', 'fact'],
      model: ['ask'],
      values: ['ask'],
      schema: ['ask'],
    }),
  )
  .superRefine(excludes('ask', ['pattern', 'fact']))
  .superRefine(excludes('values', ['type']))
  .superRefine(excludes('schema', ['type', 'values']))
  .refine((claim) => [claim.path, claim.pattern, claim.fact, claim.ask].some((way) => way !== undefined), {
    message: 'does not say where its value comes from',
    params: { remedy: 'Give it `path`, `pattern`, `fact` or `ask`.' },
  })

const metricSchema = z
  .strictObject({
    path,
    pattern: z.string().min(1).optional().describe('Gives `yes` or `no`, by whether this regular expression is found.'),
    flags: flagsOption,
    count: z.boolean().optional().describe('Gives the number of matches of `pattern` instead.'),
    judge: z.string().min(1).optional().describe('A question that a model answers with one of `levels`.'),
    levels: z
      .array(z.string().min(1))
      .length(3)
      .optional()
      .describe('The three scores, worst first. Default: `low`, `medium`, `high`.'),
    model,
  })
  .superRefine(patternsCompile('pattern'))
  .superRefine(goesWith({ flags: ['pattern'], count: ['pattern'], levels: ['judge'], model: ['judge'] }))
  .superRefine(excludes('judge', ['pattern']))
  .refine((metric) => [metric.path, metric.pattern, metric.judge].some((way) => way !== undefined), {
    message: 'does not say what to measure',
    params: { remedy: 'Give it `path`, `pattern` or `judge`.' },
  })

const claimName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'A claim is read as `claims.NAME`, so its name takes letters, digits and `_` only.')

export const claimsSchema = z
  .record(claimName, claimSchema)
  .describe('Values that are taken from every reply, which expressions read as `claims.NAME`.')

export const metricsSchema = z
  .record(z.string().min(1), z.union([z.string().min(1), metricSchema]))
  .describe('Numbers and categories to watch for shifts, each an expression, a pattern or a score by a judge.')

export type ClaimSpec = z.output<typeof claimSchema>
export type MetricSpec = z.output<typeof metricSchema>

const DEFAULT_MODEL = 'judge'

export function sourceOfClaim(claim: ClaimSpec | MetricSpec | JsonObject): string {
  return typeof claim.path === 'string' ? claim.path : 'output'
}

/** The model that extracts a claim or scores a metric, if one does. */
export function modelOfClaim(claim: ClaimSpec | MetricSpec | JsonObject): string | undefined {
  if (!('ask' in claim) && !('judge' in claim)) return undefined
  return typeof claim.model === 'string' ? claim.model : DEFAULT_MODEL
}

export function metricSpec(written: string | JsonObject): MetricSpec {
  return typeof written === 'string' ? { path: written } : written
}
