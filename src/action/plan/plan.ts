import * as z from 'zod'
import type { Baseline } from '../../domain/baseline.ts'
import { decisionSchema } from '../../domain/decision.ts'
import { noticeSchema } from '../../domain/notice.ts'

/** All that GitHub has to say before the first run. Shards and their merge follow one plan, so it is a stored file. */
export const planSchema = z.object({
  format: z.literal(1),
  job: z.enum(['check', 'baseline']),
  /** Whether the job's baseline is this branch's, to be stored as an artifact. */
  stores: z.boolean(),
  /** Without them, everything is selected. */
  changes: z.union([z.object({ paths: z.array(z.string()) }), z.object({ unknown: z.string() })]).optional(),
  tier: z.enum(['pr', 'scheduled']),
  /** What is checked out, if it is not the event's commit. */
  commit: z.string().optional(),
  base_commit: z.string().optional(),
  /** The baseline, unless it is a file or there is none. */
  artifact: z
    .object({
      id: z.int(),
      size_in_bytes: z.int(),
      digest: z.string().nullish(),
      commit: z.string(),
      runId: z.int().optional(),
    })
    .optional(),
  warnings: z.array(noticeSchema),
  reasons: decisionSchema.shape.reasons,
})
export type Plan = z.infer<typeof planSchema>

export interface Planned {
  plan: Plan
  baseline?: Baseline
}
