import type { Shift } from '../../domain/decision.ts'
import { quantile } from '../../stats/describe.ts'

const MOST_BINS = 12

/** Both sides on common edges. The outer bins take in the extremes, so that one outlier does not flatten the rest. */
export function histogramOf(base: readonly number[], head: readonly number[]): NonNullable<Shift['histogram']> {
  const low = Math.min(quantile(base, 0.01), quantile(head, 0.01))
  const high = Math.max(quantile(base, 0.99), quantile(head, 0.99))
  const isWhole = base.every(Number.isInteger) && head.every(Number.isInteger)
  const start = isWhole ? Math.floor(low) : low
  const range = isWhole ? Math.ceil(high) + 1 - start : high - low || 1
  const width = isWhole ? Math.ceil(range / MOST_BINS) : range / MOST_BINS
  const bins = isWhole ? Math.ceil(range / width) : MOST_BINS

  function countsOf(values: readonly number[]): number[] {
    const counts = Array.from({ length: bins }, () => 0)
    for (const value of values) counts[Math.max(0, Math.min(bins - 1, Math.floor((value - start) / width)))]!++
    return counts
  }
  const edges = Array.from({ length: bins + 1 }, (_, index) => start + index * width)
  return { edges, baseline: countsOf(base), current: countsOf(head) }
}
