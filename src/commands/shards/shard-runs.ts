import path from 'node:path'
import type { Case } from '../../domain/case.ts'
import { isObject, type JsonObject } from '../../domain/json.ts'
import { UsageError } from '../../domain/problem.ts'
import type { CheckedRun } from '../../domain/run.ts'
import { formatCount, plural } from '../../domain/text.ts'
import { readRecords } from '../../files/read-records.ts'
import { RUNS_FILE } from '../job/out-folder.ts'
import type { PlacedShard } from './join-shards.ts'

/** The runs that the shards made. Shards that balanced by different baselines may share a case: its first runs count. */
export async function* shardRuns(
  shards: PlacedShard[],
  cases: Case[],
): AsyncGenerator<{ case: Case; run: CheckedRun }> {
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
