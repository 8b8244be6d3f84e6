import type { PooledCase } from '../domain/baseline.ts'
import { ALL, type Case } from '../domain/case.ts'
import { groupBy } from '../domain/group-by.ts'
import { isInvariant } from '../domain/property.ts'
import type { RunRecord } from '../domain/run.ts'
import type { Order } from '../domain/tally.ts'
import { atMost } from '../stats/at-most.ts'
import type { Stratum } from '../stats/counts.ts'
import { exactTest, type Tails } from '../stats/exact-test.ts'
import { type Comparison, isComparable } from './comparison.ts'
import { checksOf, pooledChecks } from './outcomes.ts'
import { planOf, poolRuns } from './planned-runs.ts'
import { read } from './rate-test.ts'
import type { Standing } from './standing.ts'

/** Fresh runs that differ from the pool at this level, in either direction, end the pooling of the two. */
const MOVED_LEVEL = 0.01

/** The cases whose pooled runs no longer describe the base branch, and the slices that showed it. */
export interface Refilled {
  slices: string[]
  cases: Set<string>
}

/** The rounds of a baseline job: what the pool lacks, or else a few fresh runs; then a full pool for what has moved. */
export function* poolRounds(comparisons: readonly Comparison[], refilled: () => Refilled): Generator<Order[], void> {
  // The thinnest come first, so that jobs with a small budget take turns at filling the pool.
  yield comparisons
    .map(({ tally, pooled }) => ({ tally, held: usablePooledRuns(tally.case, pooled) }))
    .toSorted((a, b) => a.held - b.held)
    .map(({ tally, held }) => ({ tally, upTo: runsToFill(tally.case, held) }))
  const { cases } = refilled()
  yield comparisons
    .filter(({ tally }) => cases.has(tally.case.id))
    .map(({ tally }) => ({ tally, upTo: poolRuns(tally) }))
}

/**
 * A slice is refilled whole: a drop that is spread over its cases leaves most of them looking unchanged. A single case
 * that moved is refilled too, or its own test would hold the old runs against the next pull request.
 */
export function whatMoved(standing: Standing): Refilled {
  const { family } = standing
  const moved = new Set(family.enforced.filter((test) => hasMoved(read(test))))
  const slices = new Set(family.slices.filter(({ test }) => test && moved.has(test)).map(({ slice }) => slice))
  const cases = new Set([...moved].flatMap(({ series }) => series.map(({ tally }) => tally.case.id)))

  // Invariants too: beside old runs, a merged violation would look new, and the return of a mended one existing.
  for (const strata of invariantStrata(standing)) {
    for (const stratum of strata) if (hasMoved(exactTest([stratum]))) cases.add(stratum.caseId)
    const rest = strata.filter(({ caseId }) => !cases.has(caseId))
    if (!hasMoved(exactTest(rest))) continue
    slices.add(ALL)
    for (const { caseId } of rest) cases.add(caseId)
  }
  return { slices: [...slices], cases }
}

/** For each invariant: its checks in the cases that the pool has too. */
function invariantStrata({ tallies, baseline }: Standing): Iterable<(Stratum & { caseId: string })[]> {
  const strata = tallies.flatMap((tally) =>
    tally.case.properties.filter(isInvariant).flatMap((property) => {
      const base = pooledChecks(tally.case, property, baseline)
      return base ? [{ id: property.id, caseId: tally.case.id, base, head: checksOf(tally, property) }] : []
    }),
  )
  return groupBy(strata, ({ id }) => id).values()
}

function hasMoved({ worse, better }: Tails): boolean {
  return atMost(Math.min(worse, better), MOVED_LEVEL)
}

/** The first runs of a baseline job, for a case of which the pool holds `held`. */
export function runsToFill(testCase: Case, held: number): number {
  return Math.max(planOf(testCase).first, testCase.sampling_policy.baseline_runs - held)
}

export function usablePooledRuns(testCase: Case, pooled: PooledCase | undefined): number {
  const ids = testCase.properties.filter(({ scope }) => scope === 'run').map(({ id }) => id)
  if (!pooled || !ids.every((id) => isComparable(testCase, pooled, id))) return 0
  return pooled.runs.filter((run) => isFullyChecked(run, testCase)).length
}

function isFullyChecked({ outcomes, error }: RunRecord, { properties }: Case): boolean {
  if (error && error !== 'crash') return false
  // Judges are skipped after a violation, and would be skipped again.
  if (properties.some((property) => isInvariant(property) && outcomes[property.id] === 'fail')) return true
  const expected = properties.filter(({ scope, severity }) => scope === 'run' && !(error && severity === 'blocking'))
  return expected.every(({ id }) => Object.hasOwn(outcomes, id))
}
