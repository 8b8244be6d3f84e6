import * as z from 'zod'
import { LIMITS } from '../../domain/limits.ts'
import type { Floor } from '../../domain/property.ts'
import { formatCount } from '../../domain/text.ts'
import { changeSchema } from '../../relations/schema.ts'
import { nameSchema, namesSchema } from './names.ts'

const RUNS_FOR_A_SHARE = 10

/** `18/20`, `0.9` or `90%`. */
function parseFloor(written: string | number): Floor | undefined {
  const text = String(written).trim()
  const counts = /^(\d+) ?\/ ?(\d+)$/.exec(text)
  const decimal = /^(\d+(?:\.\d+)?|\.\d+) ?(%?)$/.exec(text)
  // Moving the point in the text gives the nearest number to 0.333, which 33.3 / 100 does not.
  const floor = counts
    ? { share: Number(counts[1]) / Number(counts[2]), runs: Number(counts[2]), text }
    : decimal && { share: Number(decimal[2] ? `${decimal[1]}e-2` : decimal[1]), runs: RUNS_FOR_A_SHARE, text }
  return floor && floor.share > 0 && floor.share <= 1 ? floor : undefined
}

const floorSchema = z.union([z.string(), z.number()]).transform((written, context): Floor => {
  const floor = parseFloor(written)
  if (floor && floor.runs <= LIMITS.runsPerCase) return floor
  context.addIssue({
    code: 'custom',
    message: floor
      ? `asks for more than the limit of ${formatCount(LIMITS.runsPerCase)} runs a case`
      : 'must be a share of the runs, above none and up to all',
    params: { remedy: 'Write it like `18/20`, `0.9` or `90%`.' },
  })
  return z.NEVER
})

/** The keys of every property. Its oracle's options stand beside them. */
export const propertySchema = z.strictObject({
  id: nameSchema.describe("The property's name in reports and baselines. A case's replaces the suite's of this id."),
  severity: z
    .enum(['blocking', 'distributional'])
    .describe(
      'One violation of a `blocking` property blocks. A `distributional` one is a rate, held against the baseline.',
    ),
  oracle: z.string().describe('The check to make, such as `contains`.'),
  enforce: z.boolean().default(true).describe('With `false` it is reported, and affects neither verdict nor rate.'),
  require: floorSchema
    .optional()
    .describe("A floor for each case: `18/20` raises the case's runs to 20, and `0.9` or `90%` to 10."),
  turn: z
    .union([z.enum(['each', 'last']), z.int().min(1)])
    .optional()
    .describe('The assistant turns on which it must hold. Default: `each` with `turns`, and otherwise `last`.'),
  slices: namesSchema.optional().describe('It applies only to cases in one of these slices.'),
  except_slices: namesSchema.optional().describe('It applies to no case in one of these slices.'),
  change: changeSchema.optional().describe('Makes it a relation: the oracle checks a run of the changed request.'),
  calibration: z
    .strictObject({
      labels: z.string().min(1).describe('A file of replies, each with a `label` of `pass` or `fail`.'),
      min_agreement: z
        .number()
        .min(0)
        .max(1)
        .describe('The least share of the labels that the oracle must agree with.'),
    })
    .optional()
    .describe('Labelled replies that the oracle must agree with.'),
})

const propertyList = z.array(z.unknown()).optional()

/** The lists of properties that a suite and a case may have. */
export const propertyListsShape = {
  required_properties: propertyList.describe('Properties that hold when their oracle matches.'),
  forbidden_properties: propertyList.describe('Properties that hold when their oracle does not match.'),
  trace_constraints: propertyList.describe('Required properties about the tool calls.'),
  relations: propertyList.describe('Required properties with a `change` of the request.'),
}

export type PropertyList = keyof typeof propertyListsShape
export const PROPERTY_LISTS = Object.keys(propertyListsShape) as PropertyList[]
