import * as z from 'zod'
import { decisionSchema, sliceRowSchema } from './decision.ts'

export const RESULT_FORMAT = 1

const count = z.int().min(0)

const selectionReasonSchema = z.object({
  rule: z.enum([
    'everything', // nothing narrowed the job
    'named', // --case or --slice
    'suite_file',
    'case_file',
    'select', // a `select` rule, or a case's `paths`
    'named_file', // a target, schema, oracle or prompt
    'ignored',
    'out_of_scope',
    'unknown_path',
    'unknown_changes', // the list was cut short, or could not be had
    'always',
    'floor',
    'pending',
    'scheduled_tier', // `cases` were left out for their tier
  ]),
  /** The first few of the `path_count` paths that the rule decided. */
  paths: z.array(z.string()),
  path_count: count,
  slices: z.array(z.string()),
  cases: count,
  detail: z.string().optional(),
})
export type SelectionReason = z.infer<typeof selectionReasonSchema>

const suiteChangeSchema = z.object({
  kind: z.string(),
  case_id: z.string().optional(),
  property: z.string().optional(),
  weakens: z.boolean(),
  message: z.string(),
})
export type SuiteChange = z.infer<typeof suiteChangeSchema>

/** The pool's rate `*` for each slice, after one baseline job. */
export const trendPointSchema = z.object({
  commit: z.string().optional(),
  created_at: z.string(),
  rates: z.record(z.string(), z.number()),
  /** By slice: the mean cost of a run, where it is known. */
  costs: z.record(z.string(), z.number()).optional(),
  /** The slices whose rates this job found to have moved. */
  moved: z.array(z.string()).optional(),
})
export type TrendPoint = z.infer<typeof trendPointSchema>

/** Where the job ran, as far as its entry knows. */
const originSchema = z.object({
  commit: z.string().optional(),
  branch: z.string().optional(),
  base_commit: z.string().optional(),
  run_url: z.string().optional(),
  attempt: z.int().optional(),
  key: z.string().optional(),
  /** The label by which a maintainer can accept a change, if the workflow has one. */
  accept_label: z.string().optional(),
  /** The job has Dependabot's secrets, and not the repository's. */
  dependabot: z.boolean().optional(),
})
export type Origin = z.infer<typeof originSchema>

/** Runs before and after any top-up, and their cost, which is null if unknown. */
const projectionSchema = z.object({
  runs: count,
  /** The part of `runs` that is made at the base commit. */
  base_runs: count.optional(),
  max_runs: count,
  cost_usd: z.number().nullable(),
  max_cost_usd: z.number().nullable(),
})
export type Projection = z.infer<typeof projectionSchema>

/** `calls` counts follow-ups and retries too. Judges count in the tokens and the cost. Null is unknown. */
const spentSchema = z.object({
  calls: count,
  tokens: z.number().nullable(),
  cost_usd: z.number().nullable(),
  /** When the whole cost is unknown: the part that is known, such as a judge's. */
  known_cost_usd: z.number().optional(),
})

/** The fresh runs of both commits, for a test that would have blocked. */
const recheckRowSchema = z.object({
  slice: z.string().optional(),
  case_id: z.string().optional(),
  property: z.string(),
  base_passed: count,
  base_runs: count,
  base_rate: z.number(),
  passed: count,
  runs: count,
  rate: z.number(),
  p_value: z.number(),
  confirmed: z.boolean(),
})
export type RecheckRow = z.infer<typeof recheckRowSchema>

/** The lines of a system prompt, or of a `tool`'s description, that differ from the base's in so many cases. */
const promptChangeSchema = z.object({
  tool: z.string().optional(),
  removed: z.array(z.string()),
  added: z.array(z.string()),
  cases: count,
})
export type PromptChange = z.infer<typeof promptChangeSchema>

const passesSchema = z.object({ passed: count, runs: count })

/** A commit, an edit, or an edit in a commit. `line` is where the edit stands in the new file. */
const causeSchema = z.object({
  commit: z.string().optional(),
  subject: z.string().optional(),
  file: z.string().optional(),
  line: z.int().optional(),
  removed: z.string().optional(),
  added: z.string().optional(),
  /** What fell: a slice, a case or an invariant. */
  of: z.string(),
  /** Fresh runs of the cases that fell, with the cause and without it. */
  broken: passesSchema,
  restored: passesSchema,
  /** `either`: it does harm only with the other cause, so restoring either is enough. `all`: each must be restored. */
  together: z.enum(['either', 'all']).optional(),
})
export type Cause = z.infer<typeof causeSchema>

const blameSchema = z.object({
  causes: z.array(causeSchema),
  /** Why there are no causes, or no more. */
  ended: z.enum(['nothing_fell', 'not_reproduced', 'no_single_cause', 'budget', 'cannot_run']).optional(),
  detail: z.string().optional(),
  runs: count,
})
export type Blame = z.infer<typeof blameSchema>

/** `result.json`. Every report is rendered from it. */
export const resultSchema = z.object({
  format: z.literal(RESULT_FORMAT),
  ...decisionSchema.shape,
  job: z.enum(['check', 'baseline']),
  /** `file` is from the repository's root. */
  suite: z.object({ name: z.string(), file: z.string(), cases: count }),
  origin: originSchema,
  created_at: z.string(),
  duration_ms: z.number(),
  seed: z.int(),
  selection: z.array(selectionReasonSchema),
  baseline: z
    .object({ commit: z.string().optional(), branch: z.string().optional(), created_at: z.string() })
    .nullable(),
  /** The runs that were made at the base commit, for what the baseline lacked. */
  base_runs: z.object({ commit: z.string(), runs: count }).optional(),
  /** The runs that made no call, and the cases of which that is true of every run. */
  reuse: z.object({ runs: count, cases_as_base: count, cases_as_earlier_push: count }).optional(),
  trend: z.array(trendPointSchema),
  projected: projectionSchema,
  spent: spentSchema,
  /** With no baseline: what making one would take. */
  baseline_estimate: z.object({ runs: count, cost_usd: z.number().nullable() }).optional(),
  suite_changes: z.array(suiteChangeSchema),
  prompt_changes: z.array(promptChangeSchema).optional(),
  /** The label by which a maintainer accepted the change. */
  accepted_by: z.string().optional(),
  /** The violations of earlier attempts at the same commit. */
  earlier_violations: z
    .array(z.object({ attempt: z.int(), case_id: z.string(), property: z.string(), failed: count, runs: count }))
    .optional(),
  recheck: z.array(recheckRowSchema).optional(),
  blame: blameSchema.optional(),
  /** In a baseline job: what it did to the pool, and the pool's rows `*` against the anchor. */
  pool: z
    .object({
      stored: z.boolean(),
      cases: count,
      runs: count,
      refilled_slices: z.array(z.string()),
      pending_cases: count,
      anchor: z.object({ commit: z.string().optional(), created_at: z.string(), moved: z.boolean() }).optional(),
      erosion: z.array(sliceRowSchema),
    })
    .optional(),
})
export type Result = z.infer<typeof resultSchema>
