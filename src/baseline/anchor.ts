import type { Pool, PooledCase } from '../domain/baseline.ts'
import type { Case } from '../domain/case.ts'
import { isRated } from '../domain/property.ts'

/**
 * The pinned pool after a baseline job. It moves only on request. A case joins it when the anchor has nothing that it
 * could be compared with, and follows the pool until it has its full number of runs.
 */
export function updateAnchor(anchor: Pool | undefined, pool: Pool, cases: Case[], move: boolean): Pool {
  const pinned = move ? undefined : anchor
  const anchored = new Map<string, PooledCase>()
  for (const testCase of cases) {
    const old = pinned?.cases.get(testCase.id)
    const current = pool.cases.get(testCase.id)
    if (old && !(current && isOutgrown(old, current, testCase))) anchored.set(testCase.id, old)
    else if (current) anchored.set(testCase.id, outcomesOnly(current))
  }
  const { commit, created_at } = pinned ?? pool
  return { commit, created_at, cases: anchored }
}

function isOutgrown(anchored: PooledCase, current: PooledCase, testCase: Case): boolean {
  if (anchored.hash !== current.hash) return true
  const comparable = testCase.properties
    .filter(isRated)
    .some(({ id }) => anchored.property_hashes[id] === current.property_hashes[id])
  return (
    !comparable ||
    (anchored.runs.length < testCase.sampling_policy.baseline_runs && current.runs.length > anchored.runs.length)
  )
}

function outcomesOnly(pooled: PooledCase): PooledCase {
  const runs = pooled.runs.map(({ run, outcomes, error }) => ({ run, outcomes, error, metrics: {} }))
  return { ...pooled, runs, samples: [], environment: {} }
}
