import fs from 'node:fs'
import path from 'node:path'
import { CHANGE_RUNS_FILE } from '../baseline/run-store.ts'
import type { Host } from '../domain/host.ts'
import type { Suite } from '../domain/suite.ts'
import type { Job, JobOptions } from './job.ts'
import { prepare } from './job/prepare.ts'
import { runJob } from './job/run-job.ts'
import { joinShards } from './shards/join-shards.ts'
import { shardRuns } from './shards/shard-runs.ts'

/** Joins the shards in these folders, tops up, and decides as one job would have. The selection is the shards'. */
export async function merge(suite: Suite, dirs: string[], options: JobOptions, host: Host): Promise<Job> {
  const { shards, reasons } = joinShards(suite, dirs, options)
  const [first] = shards
  const selected = new Set(first?.selected)
  const merged: JobOptions = {
    ...options,
    seed: first?.seed ?? options.seed,
    runs: first?.least_runs,
    baseCommit: options.baseCommit ?? first?.base_commit,
    reuse: options.reuse || first?.reuse,
    reasons: [...reasons, ...(options.reasons ?? []), ...shards.flatMap((shard) => shard.reasons)],
    warnings: [...(options.warnings ?? []), ...shards.flatMap((shard) => shard.warnings)],
  }
  const job = await prepare(first?.job ?? 'check', suite, merged, host, (_, { cases }) => ({
    cases: cases.filter(({ id }) => selected.has(id)),
    reasons: first?.selection ?? [],
  }))
  const stores = shards.map(({ dir }) => path.join(dir, CHANGE_RUNS_FILE)).filter((file) => fs.existsSync(file))
  return runJob(job, { made: shardRuns(shards, job.selection.cases), stores, stop: reasons.length > 0 })
}
