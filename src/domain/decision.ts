import * as z from 'zod'
import { excerptSchema, findingSchema, sampleSchema } from './excerpt.ts'
import { noticeSchema } from './notice.ts'

const count = z.int().min(0)
const interval = z.tuple([z.number(), z.number()])

export const verdictSchema = z.enum(['pass', 'block', 'error'])
export type Verdict = z.infer<typeof verdictSchema>

const rowStatusSchema = z.enum(['steady', 'regressed', 'improved', 'below_min_drop', 'inconclusive', 'not_compared'])
export type RowStatus = z.infer<typeof rowStatusSchema>

/** The pass rate of a slice or of a single case. */
export interface TestName {
  slice?: string
  case_id?: string
  /** A property's id, or `*`. */
  property: string
}

/** A regression as a comment showed it: the drop of a `property`'s rate, or how far a `metric` moved. */
export const regressionSchema = z.object({
  slice: z.string().optional(),
  case_id: z.string().optional(),
  property: z.string().optional(),
  metric: z.string().optional(),
  size: z.number(),
  /** How many cases the slice had in that job. A later one may select more. */
  cases: count.optional(),
})
export type Regression = z.infer<typeof regressionSchema>

/** What a maintainer lets through. Invariants and floors stand. */
export type Acceptance = 'everything' | readonly Regression[]

const environmentChangeSchema = z.object({
  name: z.string(),
  baseline: z.string().nullable(),
  current: z.string().nullable(),
})
export type EnvironmentChange = z.infer<typeof environmentChangeSchema>

/** An enforced invariant that failed in one case, in however many runs. Its evidence is in the case's row. */
export const violationSchema = z.object({
  case_id: z.string(),
  property: z.string(),
  failed: count,
  runs: count,
  status: z.enum(['new', 'existing', 'waived']),
  blocks: z.boolean(),
  /** The same case and property in the baseline. */
  baseline: z.object({ failed: count, runs: count }).nullable(),
  waiver: z.object({ reason: z.string(), until: z.string() }).optional(),
  environment_changes: z.array(environmentChangeSchema).optional(),
})
export type Violation = z.infer<typeof violationSchema>

export const sliceRowSchema = z.object({
  slice: z.string(),
  /** A property's id, or `*` for "every distributional property held". */
  property: z.string(),
  enforced: z.boolean(),
  cases: count,
  passed: count,
  runs: count,
  /** The mean of the cases' rates, or null without runs. */
  rate: z.number().nullable(),
  interval: interval.nullable(),
  baseline: z.object({ passed: count, runs: count, rate: z.number(), interval }).nullable(),
  difference: z.object({ value: z.number(), interval }).nullable(),
  /** One-sided, before correction; and the level that it is held to. */
  p_value: z.number().nullable(),
  level: z.number().nullable(),
  status: rowStatusSchema,
  blocks: z.boolean(),
  /** The smallest drop that the test would show nine times in ten. Null if none, or if not compared. */
  detectable_drop: z.number().nullable(),
  underpowered: z.boolean(),
  /** For a `*` that fell: the property that accounts for most of it. */
  mostly: z.string().optional(),
  /** For a row that fell: the cases that fell most, worst first. */
  worst_cases: z.array(z.string()).optional(),
})
export type SliceRow = z.infer<typeof sliceRowSchema>

const casePropertySchema = z.object({
  passed: count,
  runs: count,
  status: rowStatusSchema,
  /** A letter for each run: `p`ass, `f`ail, `e`rror, or `-` if it was not checked. One letter for an all-runs oracle. */
  outcomes: z.string().regex(/^[pfe-]*$/),
  baseline: z.object({ passed: count, runs: count }).optional(),
  /** It never failed in the baseline, and failed here. */
  newly_fails: z.boolean().optional(),
  blocks: z.boolean().optional(),
  finding: findingSchema.optional(),
})
export type CaseProperty = z.infer<typeof casePropertySchema>

export const caseRowSchema = z.object({
  id: z.string(),
  intent: z.string().optional(),
  slices: z.array(z.string()),
  /** From the repository's root. */
  file: z.string(),
  line: z.int().optional(),
  runs: count,
  errors: count,
  retries: count.optional(),
  fault: excerptSchema.optional(),
  properties: z.record(z.string(), casePropertySchema),
})
export type CaseRow = z.infer<typeof caseRowSchema>

/** A property over all selected cases. */
export const propertyRowSchema = z.object({
  id: z.string(),
  oracle: z.string(),
  severity: z.enum(['blocking', 'distributional']),
  enforced: z.boolean(),
  failed: count,
  errors: count,
  runs: count,
  /** For a blocking property: the one-sided 95% upper bound on its rate of violation. */
  upper_bound: z.number().optional(),
  /** In a baseline job: how often it would block an unchanged pull request that selects every case. */
  false_block_chance: z.number().optional(),
})
export type PropertyRow = z.infer<typeof propertyRowSchema>

/** A `gate.floors` entry (with `slice`) or a property's `require` (with `case_id`). */
export const floorRowSchema = z.object({
  slice: z.string().optional(),
  case_id: z.string().optional(),
  property: z.string(),
  floor: z.number(),
  text: z.string(),
  passed: count,
  runs: count,
  rate: z.number(),
  missed: z.boolean(),
  /** How often it would be missed by chance, at the baseline's rates. */
  chance: z.number().nullable(),
})
export type FloorRow = z.infer<typeof floorRowSchema>

/** An entry of `gate.metrics` in one slice. `move` is in the limit's direction, and a share if that is `relative`. */
export const metricRowSchema = z.object({
  metric: z.string(),
  slice: z.string(),
  limit: z.object({ way: z.enum(['drop', 'rise']), by: z.number(), relative: z.boolean() }),
  baseline: z.number(),
  current: z.number(),
  move: z.number(),
  runs: count,
  p_value: z.number(),
  status: rowStatusSchema,
  blocks: z.boolean(),
})
export type MetricRow = z.infer<typeof metricRowSchema>

const movedCaseSchema = z.object({
  case_id: z.string(),
  passed: count,
  runs: count,
  baseline: z.object({ passed: count, runs: count }),
})

/** A change that moves cases both ways. Each list starts with the case that moved furthest. */
const reshuffleSchema = z.object({
  property: z.string(),
  worse: z.array(movedCaseSchema),
  better: z.array(movedCaseSchema),
})
export type Reshuffle = z.infer<typeof reshuffleSchema>

const categoryCountSchema = z.object({ in_category: count, runs: count })

export const shiftSchema = z.object({
  metric: z.string(),
  slice: z.string(),
  /** What `baseline` and `current` are: a typical value, a 95th percentile, a spread, or the share of `category`. */
  kind: z.enum(['level', 'tail', 'spread', 'share', 'new_category']),
  category: z.string().optional(),
  baseline: z.number(),
  current: z.number(),
  p_value: z.number().nullable(),
  /** The runs behind the shares of a `category`. A share is the mean over the cases, so it may differ from their ratio. */
  counts: z.object({ baseline: categoryCountSchema, current: categoryCountSchema }).optional(),
  /** Latency moved, and the work of a run did not move with it. */
  may_be_load: z.literal(true).optional(),
  /** Counts between the edges, for a numeric metric. */
  histogram: z.object({ edges: z.array(z.number()), baseline: z.array(count), current: z.array(count) }).optional(),
})
export type Shift = z.infer<typeof shiftSchema>

export const beforeAfterSchema = z.object({
  case_id: z.string(),
  before: sampleSchema,
  after: sampleSchema,
  /** Whether the two differ in wording alone, or in the facts that they state or the tools that they call. */
  differs_in: z.enum(['wording', 'facts', 'tools']),
  /** The case's `allowed_variation` permits that difference. */
  allowed: z.boolean(),
})
export type BeforeAfter = z.infer<typeof beforeAfterSchema>

/** What the gate makes of a job's outcomes. */
export const decisionSchema = z.object({
  verdict: verdictSchema,
  /** Every cause of a `block` or an `error`, the deciding one first. */
  reasons: z.array(noticeSchema.extend({ verdict: z.enum(['block', 'error']) })),
  warnings: z.array(noticeSchema),
  runs: count,
  errors: count,
  violations: z.array(violationSchema),
  slices: z.array(sliceRowSchema),
  cases: z.array(caseRowSchema),
  properties: z.array(propertyRowSchema),
  floors: z.array(floorRowSchema),
  metrics: z.array(metricRowSchema).optional(),
  reshuffle: reshuffleSchema.optional(),
  shifts: z.array(shiftSchema),
  pass_k: z.record(z.string(), z.number()),
  environment_changes: z.array(environmentChangeSchema),
  before_after: z.array(beforeAfterSchema),
})
export type Decision = z.infer<typeof decisionSchema>
export type Rows = Omit<Decision, 'verdict' | 'reasons' | 'warnings'>
export type Reason = Decision['reasons'][number]
