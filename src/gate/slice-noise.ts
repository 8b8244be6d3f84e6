import type { Pool, PooledCase } from '../domain/baseline.ts'
import { LIMITS } from '../domain/limits.ts'
import type { Suite } from '../domain/suite.ts'
import type { Tally } from '../domain/tally.ts'
import { leastWhole } from '../stats/bisect.ts'
import { chanceBelow } from '../stats/chance-below.ts'
import { type Interval, meanRate } from '../stats/counts.ts'
import { mean } from '../stats/describe.ts'
import { type Design, detectableDrop } from '../stats/detectable-drop.ts'
import { compare } from './comparison.ts'
import { familyOf, type SliceEntry } from './family.ts'
import { isRecorded, planOf } from './planned-runs.ts'
import type { RateTest } from './rate-test.ts'
import { intervalOf } from './rows/slice-rows.ts'
import { type ComparedSeries, OVERALL } from './series.ts'

/** One slice's `*` on an unchanged system. */
export interface SliceNoise {
  slice: string
  cases: number
  /** Those that both passed and failed. */
  flaky_cases: number
  passed: number
  runs: number
  rate: number
  interval: Interval
  /** The standard deviation of the rate from one job to the next, on the first runs. */
  spread: number
  /** At the suite's own numbers of runs. Null if not even total failure would show. */
  detectable_drop: number | null
  /** For `gate.floors`: an unchanged job misses any of these with a chance of about `alpha` at most. */
  floor: number
  /** What it takes to catch the drop that was asked about. Null if no number of runs would. */
  needs: { max_runs: number; baseline_runs: number } | null
}

/** What the gate could show, given these runs of the unchanged system. */
export function sliceNoise(suite: Suite, tallies: readonly Tally[], drop: number): SliceNoise[] {
  const entries = againstThemselves(suite, tallies)
  const floorChance = suite.gate.alpha / entries.length
  return entries.flatMap(({ slice, test }) => (test ? [{ slice, ...noiseOf(test, drop, floorChance) }] : []))
}

/** By slice: the smallest drop that a pull request would show, if any. */
export function detectableDrops(suite: Suite, tallies: readonly Tally[]): { slice: string; drop?: number }[] {
  return againstThemselves(suite, tallies).flatMap(({ slice, test }) =>
    test ? [{ slice, drop: detectableDrop(test.series.map(designOf), test.level) }] : [],
  )
}

/** Held against themselves, the runs give the very tests and levels that a pull request would meet. */
function againstThemselves(suite: Suite, tallies: readonly Tally[]): SliceEntry[] {
  const pool = poolFrom(tallies)
  const comparisons = tallies.map((tally) => compare(tally, pool))
  return familyOf(suite, comparisons, true).slices.filter(({ property }) => property === OVERALL)
}

function poolFrom(tallies: readonly Tally[]): Pool {
  const cases = new Map<string, PooledCase>()
  for (const { case: testCase, runs, caseOutcomes } of tallies) {
    const { id, hash, property_hashes } = testCase
    cases.set(id, { hash, property_hashes, runs, caseOutcomes, samples: [], environment: {}, updated_at: '' })
  }
  return { created_at: '', cases }
}

function noiseOf({ series, level }: RateTest, drop: number, floorChance: number): Omit<SliceNoise, 'slice'> {
  const measured = meanRate(series.map(({ base }) => base))!
  const interval = intervalOf(measured)
  const designs = series.map(designOf)
  const coins = series.map((one, index) => ({ rate: designs[index]!.rate, runs: one.plan.first || one.base.runs }))
  // A case that passed every time here may still fail now and then, so the floor rests on the interval's lower end.
  const shrink = measured.rate > 0 ? interval[0] / measured.rate : 0
  const cautious = coins.map(({ rate, runs }) => ({ rate: rate * shrink, runs }))
  const firstMissed = leastWhole(1, 100, (percent) => chanceBelow(cautious, percent / 100) > floorChance)
  return {
    cases: series.length,
    flaky_cases: series.filter(({ base }) => base.passed > 0 && base.passed < base.runs).length,
    passed: measured.passed,
    runs: measured.runs,
    rate: measured.rate,
    interval,
    spread: Math.sqrt(mean(coins.map(({ rate, runs }) => (rate * (1 - rate)) / runs)) / coins.length),
    detectable_drop: detectableDrop(designs, level) ?? null,
    floor: ((firstMissed ?? 101) - 1) / 100,
    needs: runsToCatch(designs, level, drop),
  }
}

function designOf({ base, tally }: ComparedSeries): Design {
  const rate = base.passed / base.runs
  if (isRecorded(tally.case)) return { rate, baseRuns: base.runs, headRuns: base.runs }
  return { rate, baseRuns: tally.case.sampling_policy.baseline_runs, headRuns: planOf(tally.case).most }
}

/** The pool stays twice the size of a top-up, as by default, and never below the default. */
function runsToCatch(designs: readonly Design[], level: number, drop: number): SliceNoise['needs'] {
  const poolFor = (runs: number): number => Math.max(20, 2 * runs)
  const runs = leastWhole(1, LIMITS.runsPerCase / 2, (headRuns) => {
    const planned = designs.map(({ rate }) => ({ rate, baseRuns: poolFor(headRuns), headRuns }))
    return (detectableDrop(planned, level) ?? Infinity) <= drop
  })
  return runs === undefined ? null : { max_runs: runs, baseline_runs: poolFor(runs) }
}
