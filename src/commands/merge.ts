import fs from 'node:fs'
import path from 'node:path'
import { CHANGE_RUNS_FILE } from '../baseline/run-store.ts'
import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import { isObject, type JsonObject } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import type { CheckedRun } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import { formatCount, plural } from '../domain/text.ts'
import { readRecords } from '../files/read-records.ts'
import type { Job, JobOptions } from './job.ts'
import { RUNS_FILE } from './job/out-folder.ts'
import { prepare } from './job/prepare.ts'
import { runJob } from './job/run-job.ts'
import { joinShards, type PlacedShard } from './shards/join-shards.ts'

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

/** The runs that the shards made. Shards that balanced by different baselines may share a case: its first runs count. */
async function* shardRuns(shards: PlacedShard[], cases: Case[]): AsyncGenerator<{ case: Case; run: CheckedRun }> {
  const unclaimed = new Map(cases.map((testCase) => [testCase.id, testCase]))
  for (const shard of shards) {
    const own = new Map(shard.share.map((id) => [id, unclaimed.get(id)]))
    for (const id of shard.share) unclaimed.delete(id)
    const file = path.join(shard.dir, RUNS_FILE)
    const remedy = `Run shard ${shard.index}/${shard.count} again.`
    let count = 0
    for await (const { value, place } of readRecords(file, { keyColumn: 'case_id' })) {
      if (!isCheckedRun(value)) throw new UsageError({ place, message: 'This line is not a checked run.', remedy })
      count++
      const testCase = own.get(value.case_id)
      if (testCase) yield { case: testCase, run: value }
    }
    if (count !== shard.runs) {
      throw new UsageError({
        place: { file },
        message: `The shard made ${plural(shard.runs, 'run')}, but this file holds ${formatCount(count)}.`,
        remedy,
      })
    }
  }
}

function isCheckedRun(value: JsonObject): value is JsonObject & CheckedRun {
  const { case_id: id, run, outcomes, metrics } = value
  if (typeof id !== 'string' || typeof run !== 'number' || !isObject(outcomes) || !isObject(metrics)) return false
  return Object.values(outcomes).every(
    (outcome) => isObject(outcome) && ['pass', 'fail', 'error'].includes(outcome.status as string),
  )
}
