import * as z from 'zod'
import { anyJsonObject } from '../schema/names.ts'

// Baselines store this. Keys may be added as optional ones; none may change its meaning within a format.
export const SNAPSHOT_FORMAT = 1

const names = z.array(z.string())
const reaction = z.enum(['block', 'warn'])

const propertySchema = z.object({
  id: z.string(),
  /** The suite file defines it for its cases. */
  shared: z.boolean().optional(),
  severity: z.enum(['blocking', 'distributional']),
  forbidden: z.boolean(),
  enforce: z.boolean(),
  oracle: z.string(),
  /** Defaults are left out, and long texts are digests. */
  options: anyJsonObject,
  turn: z.union([z.string(), z.number()]).optional(),
  /** The turns that it looks at without `turn`, in the cases that have this row. Default: `last`. */
  default_turn: z.literal('each').optional(),
  require: z.object({ share: z.number(), text: z.string() }).optional(),
  min_agreement: z.number().optional(),
  /** A digest of the relation's `change`. */
  change: z.string().optional(),
  /** The names of the models that it calls, and of the files that it reads. */
  models: names.optional(),
  files: names.optional(),
  hash: z.string(),
})

/** What many cases have in common. */
const profileSchema = z.object({
  slices: names,
  paths: names,
  /** Positions in `properties`. */
  properties: z.array(z.int()),
  sampling_policy: z.object({ runs: z.number(), max_runs: z.number(), baseline_runs: z.number() }),
  tier: z.string(),
  on_regression: z.string().optional(),
  /** The application and its model are really called. */
  live: z.boolean(),
})

const caseSchema = z.tuple([
  z.string(), // id
  z.int(), // position in `profiles`
  z.string(), // digest of what the target is given
  z.string(), // digest of `expected`
  z.record(z.string(), anyJsonObject).optional(), // by property: the bounds and sets that templates give for this case
])

export const snapshotSchema = z.object({
  format: z.literal(SNAPSHOT_FORMAT),
  properties: z.array(propertySchema),
  profiles: z.array(profileSchema),
  cases: z.array(caseSchema),
  select: z.array(z.object({ paths: names, slices: names, cases: names })),
  ignore: names,
  scope: names,
  always: names,
  gate: z.object({
    alpha: z.number(),
    min_drop: z.number(),
    regressions: reaction,
    cases: reaction,
    cases_set: z.boolean().optional(),
    reshuffles: reaction.default('warn'),
    /** By `NAME.drop` or `NAME.rise`: the limit as it was written. */
    metrics: z.record(z.string(), z.union([z.number(), z.string()])).default({}),
    existing_violations: reaction,
    max_error_rate: z.number(),
    floors: z.record(z.string(), z.number()),
    detect_drop: z.number(),
    recheck_runs: z.number().optional(),
  }),
  budget: z.object({ runs: z.number().optional(), usd: z.number().optional(), minutes: z.number().optional() }),
  waivers: z.array(
    z.object({ property: z.string(), case_id: z.string().optional(), slices: names.optional(), until: z.string() }),
  ),
  models: z.record(z.string(), z.string()),
})

export type Snapshot = z.infer<typeof snapshotSchema>
export type StoredProperty = z.infer<typeof propertySchema>
export type Profile = z.infer<typeof profileSchema>
