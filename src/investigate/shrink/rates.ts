import { upperBound } from '../../stats/intervals.ts'
import { fisherOneSided } from '../fisher-one-sided.ts'
import type { Failures } from '../outcomes.ts'

/** The chance that a candidate which fails at the measured rate is taken for healthy. */
const MISS_CHANCE = 1e-4
/** How much likelier a candidate's runs must be at the case's rate than at a stray one, for it to be taken. */
const ODDS_TO_TAKE = 1000
/** A candidate that fails this much more seldom than the case has lost the trigger, and shows something else. */
const STRAY_SHARE = 1 / 8
const RISE_LEVEL = 0.01
/** A rise that so many runs do not show is too small to be another failure. */
const MOST_RISE_RUNS = 24

/** The rate to plan with: the lower 90% bound, so that a lucky start does not make the search hasty. */
export function cautiousRate({ failed, runs }: Failures): number {
  return 1 - upperBound(runs - failed, runs, 0.9)
}

/** The clean runs in a row that a failure at this rate would have interrupted, but for 1 time in 10,000. */
export function cleanRunsNeeded(rate: number): number {
  return rate >= 1 ? 1 : Math.ceil(Math.log(MISS_CHANCE) / Math.log1p(-rate))
}

/** Wald's sequential test of the case's rate against a stray one. `undefined` asks for more runs. */
export function stillFails({ failed, runs }: Failures, rate: number): boolean | undefined {
  if (failed === 0) return runs >= cleanRunsNeeded(rate) ? false : undefined
  const stray = rate * STRAY_SHARE
  const logOdds = failed * Math.log(rate / stray) + (runs - failed) * (Math.log1p(-rate) - Math.log1p(-stray))
  if (logOdds >= Math.log(ODDS_TO_TAKE)) return true
  return logOdds <= Math.log(MISS_CHANCE) ? false : undefined
}

/** Whether these failures come more often than the case's own did. `undefined` asks for more runs. */
export function hasRisen(now: Failures, before: Failures): boolean | undefined {
  if (now.failed * before.runs <= before.failed * now.runs) return false
  if (fisherOneSided(now, before).p <= RISE_LEVEL) return true
  return now.runs >= MOST_RISE_RUNS ? false : undefined
}
