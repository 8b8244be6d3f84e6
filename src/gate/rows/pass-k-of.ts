import { mean } from '../../stats/describe.ts'
import { passK } from '../../stats/pass-k.ts'
import type { Comparison } from '../comparison.ts'
import { firstRuns } from '../planned-runs.ts'
import { countRuns } from '../series.ts'

const LARGEST_K = 20

/**
 * pass^k of `*`, from the runs that were fixed in advance or that every case received: further runs went to the cases
 * that looked bad. It ends at the k that every case reaches.
 */
export function passKOf(comparisons: readonly Comparison[]): Record<string, number> {
  const series = comparisons.flatMap(({ whole }) => (whole && whole.tally.runs.length > 0 ? [whole] : []))
  const shared = series.reduce((fewest, { tally }) => Math.min(fewest, tally.runs.length), Infinity)
  const counts = series.map(({ tally, ids }) => countRuns(tally.runs.slice(0, Math.max(shared, firstRuns(tally))), ids))

  const result: Record<string, number> = {}
  for (let k = 1; k <= Math.min(shared, LARGEST_K); k++) {
    const estimates = counts.filter(({ runs }) => runs >= k).map(({ passed, runs }) => passK(passed, runs, k)!)
    if (estimates.length === 0) break
    result[k] = mean(estimates)
  }
  return result
}
