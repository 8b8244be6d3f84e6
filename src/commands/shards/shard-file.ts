import path from 'node:path'
import * as z from 'zod'
import { hashOf } from '../../domain/hash.ts'
import { noticeSchema } from '../../domain/notice.ts'
import { resultSchema } from '../../domain/result.ts'
import type { Suite } from '../../domain/suite.ts'
import { readStored } from '../../files/read-stored.ts'
import { takeSnapshot } from '../../suite/changes/take-snapshot.ts'

export const SHARD_FILE = 'shard.json'
export const SHARD_FORMAT = 1

const schema = z.object({
  format: z.literal(SHARD_FORMAT),
  job: resultSchema.shape.job,
  index: z.int().min(1),
  count: z.int().min(1),
  seed: z.int(),
  commit: z.string().optional(),
  base_commit: z.string().optional(),
  reuse: z.boolean().optional(),
  hash: z.string(),
  /** The whole job's selection, and this shard's part of it. */
  selected: z.array(z.string()),
  selection: resultSchema.shape.selection,
  share: z.array(z.string()),
  /** The `--runs` that it was given. */
  least_runs: z.int().optional(),
  /** The lines of its `runs.jsonl`. */
  runs: z.int().min(0),
  reasons: resultSchema.shape.reasons,
  warnings: z.array(noticeSchema),
})
export type Shard = z.infer<typeof schema>

export function readShard(dir: string): Shard {
  const remedy = 'Name the folders that `passband run --shard I/N` wrote, or run that shard again.'
  return readStored(path.join(dir, SHARD_FILE), { name: 'shard', format: SHARD_FORMAT, schema, remedy })
}

/** Differs between two suites whose runs must not be joined. */
export function suiteHash(suite: Suite): string {
  const cases = suite.cases.map(({ id, hash, property_hashes: hashes, sampling_policy: policy, environment }) => [
    id,
    hash,
    hashes,
    policy,
    environment,
  ])
  const snapshot = takeSnapshot(suite)
  // Format 1's digest has none of these. They bear on no shard's runs, only on the merge's verdict.
  const { cases_set: _, reshuffles: __, metrics: ___, ...gate } = snapshot.gate
  return hashOf([suite.name, cases, { ...snapshot, gate }])
}
