import * as z from 'zod'
import { changeSchema } from '../../relations/schema.ts'
import { floorSchema } from './floor.ts'
import { nameSchema, namesSchema } from './names.ts'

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
