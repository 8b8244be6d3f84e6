import path from 'node:path'
import type { Pool } from '../domain/baseline.ts'
import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import { UsageError } from '../domain/problem.ts'
import type { Result } from '../domain/result.ts'
import type { Suite } from '../domain/suite.ts'
import { formatCount, plural } from '../domain/text.ts'
import { decide } from '../gate/decide.ts'
import { inWords } from '../report/words/findings.ts'
import { mean } from '../stats/describe.ts'
import type { JobOptions } from './job.ts'
import { gapsOf } from './job/gaps.ts'
import { prepare } from './job/prepare.ts'
import { firstRunsOf, projectJob } from './job/project-job.ts'
import { withWork } from './job/run-job.ts'
import { sampleJob } from './job/sample-job.ts'
import { Stores } from './job/stores.ts'
import { type Shard, SHARD_FILE, SHARD_FORMAT, suiteHash } from './shards/shard-file.ts'

export interface ShardOptions extends JobOptions {
  job: Result['job']
  /** `index` counts from 1. */
  shard: { index: number; count: number }
}

/** GitHub's limit for a matrix. */
const MOST_SHARDS = 256

/** Reads `I/N`. */
export function parseShard(text: string): ShardOptions['shard'] {
  const [index = 0, count = 0] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.slice(1).map(Number) ?? []
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count }
  throw new UsageError({
    message: `The shard must be I/N, with I from 1 to N and N at most ${MOST_SHARDS}; found ${JSON.stringify(text)}.`,
    remedy: 'Try: 1/4',
  })
}

/** Makes the first runs of one share of the selected cases, and decides nothing: `merge` does. */
export async function runShard(suite: Suite, options: ShardOptions, host: Host): Promise<Shard> {
  const { index, count } = options.shard
  const job = await prepare(options.job, suite, options, host)
  const { cases, reasons: selection } = job.selection
  projectJob(job)
  const share = shareOut(cases, count, (testCase) => firstRunsOf(job, testCase), options.baseline)[index - 1] ?? []
  host.info(
    `Shard ${index}/${count}: ${formatCount(share.length)} of ${plural(cases.length, 'selected case')}. Seed ${job.seed}.`,
  )

  const stores = new Stores(job)
  return withWork(job, stores, async (work, log) => {
    const { tallies, findings } = await sampleJob(work, await gapsOf(job, share, stores), log, { share })
    host.signal.throwIfAborted()
    await stores.packChange(work.remembering.journal, true)
    const unwritten = log.commit()
    if (unwritten.length > 0) throw new UsageError(unwritten)
    const { reasons, warnings } = inWords(decide(options.job, [...(options.reasons ?? []), ...findings]))
    const shard: Shard = {
      format: SHARD_FORMAT,
      job: options.job,
      index,
      count,
      seed: job.seed,
      commit: options.origin?.commit,
      base_commit: options.baseCommit,
      reuse: options.reuse,
      hash: suiteHash(suite),
      selected: cases.map(({ id }) => id),
      selection,
      share: share.map(({ id }) => id),
      least_runs: options.runs,
      runs: tallies.reduce((sum, { runs }) => sum + runs.length, 0),
      reasons,
      warnings,
    }
    job.writer.json(path.join(options.out, SHARD_FILE), shard)
    return { value: shard, isDone: true }
  })
}

/** Deals the cases to `count` shards, the longest first and each to the shard with the least work so far. */
export function shareOut(
  cases: Case[],
  count: number,
  runsOf: (testCase: Case) => number,
  baseline: Pool | undefined,
): Case[][] {
  const recordedMs = new Map(cases.map((testCase) => [testCase, meanLatencyMs(testCase, baseline)]))
  const known = [...recordedMs.values()].filter((ms) => ms !== undefined).toSorted((a, b) => a - b)
  const typicalMs = known[known.length >> 1] ?? 1
  const work = cases.map((testCase) => ({
    testCase,
    ms: Math.max(1, runsOf(testCase)) * (recordedMs.get(testCase) ?? typicalMs),
  }))
  const shards = Array.from({ length: count }, () => ({ cases: [] as Case[], ms: 0 }))
  for (const { testCase, ms } of work.toSorted((a, b) => b.ms - a.ms)) {
    const lightest = shards.reduce((best, shard) => (shard.ms < best.ms ? shard : best))
    lightest.cases.push(testCase)
    lightest.ms += ms
  }
  return shards.map((shard) => shard.cases)
}

function meanLatencyMs({ id }: Case, baseline: Pool | undefined): number | undefined {
  const latencies = (baseline?.cases.get(id)?.runs ?? [])
    .map(({ metrics }) => metrics.latency_ms)
    .filter((ms) => typeof ms === 'number')
  return latencies.length === 0 ? undefined : Math.max(1, mean(latencies))
}
