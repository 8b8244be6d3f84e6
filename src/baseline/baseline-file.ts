import * as z from 'zod'
import type { Baseline, Pool } from '../domain/baseline.ts'
import type { Json } from '../domain/json.ts'
import { trendPointSchema } from '../domain/result.ts'
import { readStored } from '../files/read-stored.ts'
import type { Writer } from '../redaction/writer.ts'
import { restoreCase, storeCase, storedCaseSchema } from './stored-case.ts'

export const BASELINE_FILE = 'baseline.json'
const FORMAT = 1

const poolSchema = z.object({
  commit: z.string().optional(),
  created_at: z.iso.datetime(),
  cases: z.array(storedCaseSchema),
})
type StoredPool = z.infer<typeof poolSchema>

const schema = z.object({
  format: z.literal(FORMAT),
  suite: z.string(),
  branch: z.string().optional(),
  ...poolSchema.shape,
  pending: z.array(z.string()),
  metric_hashes: z.record(z.string(), z.string()).default({}),
  snapshot: z.custom<Json>((value) => value !== undefined),
  anchor: poolSchema.optional(),
  trend: z.array(trendPointSchema),
  calibrations: z.array(z.object({ hash: z.string(), items: z.int(), agreed: z.int(), flips: z.int() })).optional(),
})

/** Throws a `UsageError` for a file that is missing, damaged or of a newer format. */
export function readBaseline(file: string): Baseline {
  const remedy = 'Name a baseline.json that `passband baseline` wrote, or delete this one and record it again.'
  const { format: _, anchor, ...stored } = readStored(file, { name: 'baseline', format: FORMAT, schema, remedy })
  return { ...stored, ...restorePool(stored), anchor: anchor && restorePool(anchor) }
}

export function writeBaseline(file: string, baseline: Baseline, writer: Writer): void {
  const { suite, branch, pending, metric_hashes, snapshot, anchor, trend, calibrations } = baseline
  const stored: z.infer<typeof schema> = {
    format: FORMAT,
    suite,
    branch,
    ...storePool(baseline),
    pending,
    metric_hashes,
    snapshot,
    anchor: anchor && storePool(anchor),
    trend,
    calibrations,
  }
  writer.json(file, stored)
}

function storePool({ commit, created_at, cases }: Pool): StoredPool {
  return { commit, created_at, cases: Array.from(cases, ([id, pooled]) => storeCase(id, pooled)) }
}

function restorePool({ commit, created_at, cases }: StoredPool): Pool {
  return { commit, created_at, cases: new Map(cases.map((stored) => [stored.id, restoreCase(stored)])) }
}
