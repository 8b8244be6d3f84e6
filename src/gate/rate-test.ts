import type { RowStatus } from '../domain/decision.ts'
import { isRepeat } from '../domain/tally.ts'
import { atMost } from '../stats/at-most.ts'
import { meanDrop, type Stratum } from '../stats/counts.ts'
import { exactTest, type Tails } from '../stats/exact-test.ts'
import { type ComparedSeries } from './series.ts'

/** A test on the runs made so far. */
export interface Reading extends Tails {
  drop: number
  /** The runs that passed or failed. */
  counted: number
  /** Whether any case has a run that counts on both sides. */
  hasEvidence: boolean
  /** The runs attempted, and those that the test may ask for, summed over its cases. */
  made: number
  planned: number
  lacksFirstRuns: boolean
}

/** The comparison of some cases with their baseline. */
export interface RateTest {
  series: ComparedSeries[]
  enforced: boolean
  /** A test that is not paced orders no runs, and is decided on those that there are. */
  paced: boolean
  level: number
  closed: boolean
  reading: Reading | undefined
}

export function rateTest(series: ComparedSeries[], paced: boolean): RateTest {
  const enforced = series[0]!.enforced
  return { series, enforced, paced: paced && enforced, level: 0, closed: false, reading: undefined }
}

export function strataOf(series: readonly ComparedSeries[]): Stratum[] {
  return series.map((one) => ({ base: one.base, head: one.head }))
}

/** Cases that only repeat the base's runs are known not to differ: they add no evidence, and lack no runs. */
export function read(test: RateTest): Reading {
  const series = test.series.filter(({ tally }) => !isRepeat(tally))
  const { paced } = test
  const made = series.reduce((sum, { tally }) => sum + tally.runs.length, 0)
  if (test.reading?.made === made && made > 0) return test.reading

  const planned = paced
    ? series.reduce((sum, { tally, plan }) => sum + Math.max(tally.runs.length, plan.most), 0)
    : made
  const lacksFirstRuns = paced && series.some(({ tally, plan }) => tally.runs.length < plan.first)
  const strata = strataOf(test.series)
  const { worse, better } = exactTest(series.length === strata.length ? strata : strataOf(series))
  const counted = strata.reduce((sum, { head }) => sum + head.runs, 0)
  test.reading = {
    worse,
    better,
    drop: meanDrop(strata),
    counted,
    hasEvidence: counted > 0,
    made,
    planned,
    lacksFirstRuns,
  }
  return test.reading
}

export function isOpen(test: RateTest): boolean {
  const reading = read(test)
  return reading.lacksFirstRuns || isInDoubt(test, reading)
}

/**
 * With n of its N runs made, a test closes once `p > level ^ (n / N)`. It opens again if the runs that other tests
 * ordered bring it to its level. It can block only with all N runs, so neither changes its chance of a false block.
 */
export function isInDoubt(
  { closed, level }: Pick<RateTest, 'closed' | 'level'>,
  { worse, made, planned }: Pick<Reading, 'worse' | 'made' | 'planned'>,
): boolean {
  return worse < 1 && atMost(worse, closed ? level : level ** (made / planned))
}

export function statusOf(test: RateTest | undefined, minDrop: number): RowStatus {
  if (!test) return 'not_compared'
  if (!isOpen(test)) {
    const { hasEvidence, better } = read(test)
    if (!hasEvidence || wasClosedByErrors(test)) return 'inconclusive'
    return atMost(better, test.level) ? 'improved' : 'steady'
  }
  const { made, planned, drop } = read(test)
  if (made < planned) return 'inconclusive'
  return reachesMinDrop(drop, minDrop) ? 'regressed' : 'below_min_drop'
}

/** Runs that end in error tighten the cut-off, and bring no evidence with which to meet it. */
function wasClosedByErrors(test: RateTest): boolean {
  const { worse, drop, counted, made, planned } = read(test)
  const isOpenAfter = (runs: number): boolean => atMost(worse, test.level ** (runs / planned))
  return drop > 0 && isOpenAfter(counted) && !isOpenAfter(made)
}

export function hasRegressed(test: RateTest, minDrop: number): boolean {
  return isOpen(test) && statusOf(test, minDrop) === 'regressed'
}

/** Whether the test lacks runs, but would have found a regression on those that it has. */
export function isCutShortAtLevel(test: RateTest, minDrop: number): boolean {
  if (!isOpen(test)) return false
  const { made, planned, worse, drop } = read(test)
  return made < planned && atMost(worse, test.level) && reachesMinDrop(drop, minDrop)
}

function reachesMinDrop(drop: number, minDrop: number): boolean {
  return drop >= minDrop - 1e-9
}
