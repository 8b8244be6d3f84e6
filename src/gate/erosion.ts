import type { Pool } from '../domain/baseline.ts'
import type { SliceRow } from '../domain/decision.ts'
import type { Suite } from '../domain/suite.ts'
import { compare } from './comparison.ts'
import { shareOut, sliceEntries, testsOf } from './family.ts'
import { pooledTallies } from './pooled-tallies.ts'
import { sliceRows } from './rows/slice-rows.ts'
import { OVERALL } from './series.ts'

/**
 * Each slice's `*` in the pool against the pinned anchor. Drops that each slipped under `min_drop` add up here, so there
 * is no such margin. The rows have an `alpha` of their own, and never block.
 */
export function erosion(suite: Suite, pool: Pool, anchor: Pool): SliceRow[] {
  const comparisons = pooledTallies(suite, pool).map((tally) => compare(tally, anchor))
  const entries = sliceEntries(comparisons, false).filter(({ property }) => property === OVERALL)
  shareOut(suite.gate.alpha, testsOf(entries))
  return sliceRows(entries, { ...suite.gate, min_drop: 0 }, () => false)
}
