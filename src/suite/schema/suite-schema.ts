import * as z from 'zod'
import { type MetricLimit, MIN_DROP, RECHECK_RUNS } from '../../domain/suite.ts'
import { modelsSchema } from '../../models/schema.ts'
import { claimsSchema, metricsSchema } from '../../oracles/claims/schema.ts'
import { redactSchema } from '../../redaction/schema.ts'
import { globsSchema, nameSchema, namesSchema } from './names.ts'
import { runsSchema, sharedShape } from './shared-shape.ts'

const AS_A_SHARE = 'must be a share from 0 to 1, such as 0.9 for 90%'
const share = z.number(AS_A_SHARE).min(0).max(1, AS_A_SHARE)
const reaction = z.enum(['block', 'warn'])

const recheckSchema = z
  .union([
    z.boolean(),
    z.strictObject({
      setup: z
        .string()
        .min(1)
        .optional()
        .describe("A shell command that installs and builds in the base commit's checkout."),
      runs: runsSchema.default(RECHECK_RUNS).describe('The most fresh runs of a case that fell, on each commit.'),
    }),
  ])
  .transform((recheck) => (recheck === true ? { runs: RECHECK_RUNS } : recheck))

const AS_A_MOVE = 'must be a positive number, or a percentage such as `20%`'
const moveSchema = z.union([z.number().positive(AS_A_MOVE), z.string().regex(/^(?=.*[1-9])\d+(\.\d+)? ?%$/, AS_A_MOVE)])

const limitSchema = z
  .strictObject({
    drop: moveSchema.optional().describe("A fall of this much blocks: in the metric's unit, or as `10%` of the base."),
    rise: moveSchema.optional().describe('A rise of this much blocks.'),
  })
  .refine(({ drop, rise }) => (drop === undefined) !== (rise === undefined), {
    message: 'must have one direction',
    params: { remedy: 'Give it either `drop` or `rise`. Try: { drop: 0.05 } or { rise: 20% }' },
  })
  .transform(({ drop, rise }): MetricLimit => {
    const by = (drop ?? rise)!
    const relative = typeof by === 'string'
    return { way: drop === undefined ? 'rise' : 'drop', by: relative ? Number.parseFloat(by) / 100 : by, relative }
  })

const gateSchema = z.strictObject({
  alpha: z
    .number()
    .gt(0)
    .lt(1)
    .default(0.01)
    .describe('The largest share of unchanged pull requests that the rates may block by chance. All tests share it.'),
  min_drop: share.default(MIN_DROP).describe('The least drop that blocks. A smaller one warns, if it is significant.'),
  regressions: reaction.default('block').describe('What a regressed slice does.'),
  cases: reaction
    .optional()
    .describe(
      'What a single regressed case does. By default it follows `regressions`, but warns amid a reshuffle, or if a raised `min_drop` covers its loss.',
    ),
  reshuffles: reaction
    .default('warn')
    .describe('What a regressed slice does that does not stand out while the change moves cases both ways.'),
  metrics: z.record(z.string(), limitSchema).default({}).describe('By numeric metric: the move that blocks.'),
  existing_violations: reaction.default('block').describe('The effect of a violation that is also in the baseline.'),
  max_error_rate: share.default(0.1).describe('With a larger share of errors, the verdict is `error`.'),
  floors: z.record(z.string().trim(), share).default({}).describe('By slice: the lowest acceptable pass rate.'),
  detect_drop: share.gt(0).default(0.25).describe('A slice that could not show a drop of this size is underpowered.'),
  recheck: recheckSchema
    .optional()
    .describe(
      'Before a rate blocks, both commits are run afresh. Setting this vouches for the checkout of the base, so that it can clear the block. `false` skips the look.',
    ),
})

const budgetSchema = z.strictObject({
  runs: z.int().min(1).optional().describe('The most runs.'),
  usd: z.number().positive().optional().describe('The most dollars, judges included.'),
  minutes: z.number().positive().optional().describe('The longest time.'),
})

const selectRuleSchema = z.strictObject({
  paths: globsSchema.describe("Globs from the repository's root."),
  slices: namesSchema.default([]).describe('The slices that a change there selects.'),
  cases: namesSchema.default([]).describe('The cases that a change there selects.'),
})

const waiverSchema = z.strictObject({
  property: nameSchema.describe('The blocking property that is known to be violated.'),
  case_id: nameSchema.optional().describe('Only in this case.'),
  slices: namesSchema.optional().describe('Only in cases of these slices.'),
  reason: z.string().trim().min(1).describe('Why the violation is tolerated.'),
  until: z.iso.date().describe('The last day on which the waiver holds, as YYYY-MM-DD in UTC.'),
})

const overrides = z.record(z.string(), z.unknown()).optional()
const variantSchema = z.strictObject({
  target: overrides.describe("Keys that replace the suite's. Naming another kind of target replaces it whole."),
  environment: overrides.describe("Keys that replace the suite's."),
  models: overrides.describe("Keys that replace the suite's. Judges stay as the suite has them."),
})

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label).encoding)
  } catch {
    return false
  }
}

export const suiteSchema = z.strictObject({
  name: nameSchema.optional().describe("The suite's name in comments and baselines. Default: from its file's path."),
  cases: z
    .union([z.array(z.unknown()), z.string()])
    .default([])
    .describe(
      'Case files, folders and globs, relative to this file; cases written inline; and datasets, as `{ from: FILE, input: "{{ row.question }}" }`.',
    ),
  encoding: z
    .string()
    .refine(isEncoding, 'is not a known encoding')
    .optional()
    .describe(
      'The encoding of every file of cases or recorded runs that has no byte-order mark, such as `windows-1252`. Default: UTF-8.',
    ),
  ...sharedShape,
  select: z.array(selectRuleSchema).default([]).describe('Which changed paths select which cases.'),
  ignore: globsSchema.default([]).describe('Paths whose change selects nothing.'),
  scope: globsSchema.default(['**']).describe('A change outside these paths selects nothing. For monorepos.'),
  always: namesSchema.default([]).describe('Slices that run on every change.'),
  gate: gateSchema.prefault({}).describe('What blocks.'),
  budget: budgetSchema.default({}).describe('The most that one job spends.'),
  waivers: z.array(waiverSchema).default([]).describe('Known violations that do not block, until a date.'),
  claims: claimsSchema.optional().describe('Values that are taken from every reply, for expressions to read by name.'),
  metrics: metricsSchema.optional().describe('Named numbers and categories that are watched for shifts.'),
  models: modelsSchema.optional().describe('Named models, for judges and for a `model` target.'),
  variants: z
    .record(z.string(), variantSchema.nullable())
    .default({})
    .describe('By name: other settings of the application, for `passband compare`.'),
  redact: redactSchema.prefault({}).describe('What is replaced by stand-ins in everything that is written.'),
})
