import type { Reason } from '../../domain/decision.ts'
import { canonicalJson } from '../../domain/json.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Suite } from '../../domain/suite.ts'
import { code, listNames } from '../../domain/text.ts'
import type { JobOptions } from '../job.ts'
import { readShard, suiteHash, type Shard } from './shard-file.ts'

export interface PlacedShard extends Shard {
  dir: string
}

/** The shards that belong to this job, and a reason for each one that is missing, unreadable or of another job. */
export function joinShards(
  suite: Suite,
  dirs: string[],
  options: JobOptions,
): { shards: PlacedShard[]; reasons: Reason[] } {
  const reasons: Reason[] = []
  const shards: PlacedShard[] = []
  const hash = suiteHash(suite)
  for (const dir of dirs) {
    try {
      const shard = { ...readShard(dir), dir }
      const difference = differenceOf(shard, {
        ...shards[0],
        hash,
        commit: options.origin?.commit ?? shards[0]?.commit,
        seed: options.seed ?? shards[0]?.seed,
      })
      if (difference) reasons.push(shardReason('shard_mismatch', `Shard ${shard.index}/${shard.count} ${difference}.`))
      else if (shards.some(({ index }) => index === shard.index))
        reasons.push(shardReason('shard_mismatch', `Shard ${shard.index}/${shard.count} was given twice.`))
      else shards.push(shard)
    } catch (error) {
      if (!(error instanceof UsageError)) throw error
      reasons.push(
        shardReason('shard_missing', `The shard in ${code(dir)} cannot be read. ${error.problems[0]?.message ?? ''}`),
      )
    }
  }
  return { shards, reasons: reasons.length > 0 ? reasons : missing(shards) }
}

function shardReason(kind: string, message: string): Reason {
  return {
    verdict: 'error',
    kind,
    message,
    remedy: 'Run every shard on the same commit, with the same suite, selection and seed, and merge again.',
  }
}

function differenceOf(shard: Shard, expected: Partial<Shard>): string | undefined {
  const differs = (key: keyof Shard): boolean =>
    expected[key] !== undefined && canonicalJson(shard[key]) !== canonicalJson(expected[key])
  if (shard.commit !== undefined && differs('commit'))
    return `ran on commit ${code(shard.commit.slice(0, 7))}, not on ${code(expected.commit?.slice(0, 7) ?? '')}`
  if (differs('hash')) return 'ran another suite, or another version of this one'
  if (differs('seed')) return `ran with seed ${shard.seed}, not ${expected.seed}`
  if (differs('count')) return `is not one of ${expected.count}`
  if (differs('job')) return `belongs to a ${shard.job} job, not a ${expected.job} job`
  return differs('selected') ? 'selected other cases than the first shard' : undefined
}

function missing(shards: Shard[]): Reason[] {
  const count = shards[0]?.count
  if (count === undefined) return [shardReason('shard_missing', 'No shard was found.')]
  const absent = Array.from({ length: count }, (_, at) => at + 1).filter(
    (index) => !shards.some((shard) => shard.index === index),
  )
  if (absent.length === 0) return []
  const names = listNames(absent.map((index) => `${index}/${count}`))
  return [
    shardReason('shard_missing', absent.length === 1 ? `Shard ${names} is missing.` : `Shards ${names} are missing.`),
  ]
}
