import { ALL } from '../domain/case.ts'
import type { Acceptance, Regression } from '../domain/decision.ts'
import { groupBy } from '../domain/group-by.ts'
import { atMost } from '../stats/at-most.ts'
import { meanDrop } from '../stats/counts.ts'
import { sum } from '../stats/describe.ts'
import { exactP } from '../stats/exact-test.ts'
import type { Family } from './family.ts'
import { keyOf } from './flagged.ts'
import type { MetricTest } from './metric-test.ts'
import type { RateTest } from './rate-test.ts'
import { type ComparedSeries, type Series } from './series.ts'

/**
 * Whether a maintainer has accepted a test's drop. Which tests reach their level differs from job to job, so names alone
 * would not do. The accepted drops are taken off the baseline, and a test is excused unless it regresses even so.
 */
export function acceptedTests(
  family: Family,
  accepted: Acceptance | undefined,
  minDrop: number,
): (test: RateTest) => boolean {
  if (accepted === undefined || accepted === 'everything') return () => accepted === 'everything'
  const kept = keptShares(family, accepted)
  return ({ series, level }) => {
    if (series.every((one) => (kept.get(one) ?? 1) === 1)) return false
    // Counts are whole, so what one case's rounding leaves over goes to the next.
    let owed = 0
    const strata = series.map((one) => {
      owed += one.base.passed * (1 - (kept.get(one) ?? 1))
      const lost = Math.min(one.base.passed, Math.round(owed))
      owed -= lost
      return { base: { passed: one.base.passed - lost, runs: one.base.runs }, head: one.head }
    })
    return !atMost(exactP(strata), level) || !atMost(minDrop, meanDrop(strata))
  }
}

/** How far a maintainer has accepted that a metric moves in a slice: as shown for that slice, or else for the suite. */
export function acceptedMove({ metric, slice }: MetricTest, accepted: Acceptance | undefined): number | undefined {
  if (accepted === 'everything') return Infinity
  const sizeIn = (name: string): number | undefined =>
    accepted?.find((one) => one.metric === metric && one.slice === name)?.size
  return sizeIn(slice) ?? sizeIn(ALL)
}

/**
 * The share of its passes that each case is expected to keep. Narrow tests go first, and a wider one spreads only what
 * they leave unexplained: accepting one slice's fall must not lower the bar for the others by way of `all`.
 */
function keptShares(family: Family, accepted: readonly Regression[]): Map<Series, number> {
  const sizes = new Map(accepted.map((one) => [keyOf({ ...one, property: one.property ?? '' }), one]))
  const kept = new Map<Series, number>()
  const rateOf = ({ base }: ComparedSeries): number => base.passed / base.runs
  function spread(series: readonly ComparedSeries[], shown: Regression | undefined): void {
    if (!shown) return
    const open = series.filter((one) => !kept.has(one))
    const explained = sum(series.map((one) => rateOf(one) * (1 - (kept.get(one) ?? 1))))
    const lost =
      Math.max(0, shown.size * Math.min(series.length, shown.cases ?? Infinity) - explained) /
      (sum(open.map(rateOf)) || 1)
    for (const one of open) kept.set(one, Math.max(0, 1 - lost))
  }

  for (const [{ tally, ids }, { series }] of family.cases) {
    spread(series, sizes.get(keyOf({ case_id: tally.case.id, property: ids[0]! })))
  }
  // A case has no test of `*`, which falls with each of its properties.
  const fallen = groupBy([...kept], ([{ tally }]) => tally.case.id)
  const tests = family.slices.flatMap(({ test, ...name }) => (test ? [{ test, size: sizes.get(keyOf(name)) }] : []))
  for (const one of tests.flatMap(({ test }) => test.series)) {
    const parts = one.ids.length > 1 ? fallen.get(one.tally.case.id) : undefined
    if (parts) kept.set(one, Math.min(...parts.map(([, share]) => share)))
  }
  for (const { test, size } of tests.toSorted((a, b) => a.test.series.length - b.test.series.length)) {
    spread(test.series, size)
  }
  return kept
}
