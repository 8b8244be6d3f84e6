import type { Case } from '../domain/case.ts'
import { isInvariant } from '../domain/property.ts'
import type { RunRecord } from '../domain/run.ts'
import type { Order } from '../domain/tally.ts'
import { atMost } from '../stats/at-most.ts'
import { type Comparison, isComparable } from './comparison.ts'
import type { Family } from './family.ts'
import { firstRuns, poolRuns } from './planned-runs.ts'
import { type RateTest, read } from './rate-test.ts'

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
    .map((comparison) => ({ tally: comparison.tally, held: usablePooledRuns(comparison) }))
    .toSorted((a, b) => a.held - b.held)
    .map(({ tally, held }) => ({ tally, upTo: Math.max(firstRuns(tally), poolRuns(tally) - held) }))
  const { cases } = refilled()
  yield comparisons
    .filter(({ tally }) => cases.has(tally.case.id))
    .map(({ tally }) => ({ tally, upTo: poolRuns(tally) }))
}

/**
 * A slice is refilled whole: a drop that is spread over its cases leaves most of them looking unchanged. A single case
 * that moved is refilled too, or its own test would hold the old runs against the next pull request.
 */
export function whatMoved(family: Family): Refilled {
  const moved = new Set(family.enforced.filter(hasMoved))
  const slices = new Set(family.slices.filter(({ test }) => test && moved.has(test)).map(({ slice }) => slice))
  const cases = new Set([...moved].flatMap(({ series }) => series.map(({ tally }) => tally.case.id)))
  return { slices: [...slices], cases }
}

function hasMoved(test: RateTest): boolean {
  const { worse, better } = read(test)
  return atMost(Math.min(worse, better), MOVED_LEVEL)
}

function usablePooledRuns({ tally, pooled }: Comparison): number {
  const ids = tally.case.properties.filter(({ scope }) => scope === 'run').map(({ id }) => id)
  if (!pooled || !ids.every((id) => isComparable(tally.case, pooled, id))) return 0
  return pooled.runs.filter((run) => isFullyChecked(run, tally.case)).length
}

function isFullyChecked({ outcomes, error }: RunRecord, { properties }: Case): boolean {
  if (error && error !== 'crash') return false
  // Judges are skipped after a violation, and would be skipped again.
  if (properties.some((property) => isInvariant(property) && outcomes[property.id] === 'fail')) return true
  const expected = properties.filter(({ scope, severity }) => scope === 'run' && !(error && severity === 'blocking'))
  return expected.every(({ id }) => Object.hasOwn(outcomes, id))
}
