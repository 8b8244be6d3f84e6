import * as z from 'zod'
import { anyJson, globsSchema, nameSchema, namesSchema, oneOrMore } from './names.ts'
import { sharedShape } from './shared-shape.ts'

const documentSchema = z.union([
  z.string(),
  z.looseObject({
    id: nameSchema.optional().describe("The document's name. Default: its position, from 1."),
    text: z.string().describe("The document's text. Other keys pass through."),
  }),
])

export const caseSchema = z.strictObject({
  id: nameSchema.describe("The case's name, which no other case of the suite has."),
  intent: z.string().optional().describe('What the case is meant to show. Reports quote it.'),
  slices: namesSchema.optional().describe('The groups whose pass rates it counts in. `all` is reserved.'),
  paths: globsSchema.optional().describe("Globs from the repository's root. A change there selects this case."),
  input: anyJson.optional().describe('Any JSON value. It reaches the target unchanged.'),
  turns: z
    .array(z.string())
    .min(1)
    .optional()
    .describe('What the user says, turn by turn. One run goes through all of them.'),
  expected: anyJson.optional().describe('Free data for properties. It is never sent to the target.'),
  context: z.array(documentSchema).optional().describe('Frozen documents, handed to the target.'),
  allowed_variation: oneOrMore(z.string().min(1))
    .optional()
    .describe('What may differ between runs, such as `wording`, `length` or `language`.'),
  tier: z
    .enum(['pr', 'scheduled'])
    .default('pr')
    .describe('A pull request runs a `scheduled` case only if its own file changed.'),
  on_regression: z
    .literal('block')
    .optional()
    .describe('Blocks when this one case regresses, as suits a case that guards a mended defect.'),
  metadata: anyJson.optional().describe('Free data for people and reports.'),
  ...sharedShape,
})
