import path from 'node:path'
import type { Host } from '../domain/host.ts'
import { UsageError } from '../domain/problem.ts'
import type { Result } from '../domain/result.ts'
import type { Suite } from '../domain/suite.ts'
import { formatCount, plural } from '../domain/text.ts'
import { decide } from '../gate/decide.ts'
import { inWords } from '../report/words/findings.ts'
import type { JobOptions } from './job.ts'
import { gapsOf } from './job/gaps.ts'
import { prepare } from './job/prepare.ts'
import { firstRunsOf, projectJob } from './job/project-job.ts'
import { withWork } from './job/run-job.ts'
import { sampleJob } from './job/sample-job.ts'
import { Stores } from './job/stores.ts'
import { SHARD_FILE, SHARD_FORMAT, suiteHash, type Shard } from './shards/shard-file.ts'
import { shareOut } from './shards/share-out.ts'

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
