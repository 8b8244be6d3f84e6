import { atMost } from './at-most.ts'
import { bisect } from './bisect.ts'
import { mean } from './describe.ts'
import { exactP } from './exact-test.ts'
import { criticalZ } from './normal.ts'

/** One case in a planned comparison. */
export interface Design {
  rate: number
  baseRuns: number
  headRuns: number
}

/** The normal quantile for a power of 90%. Aiming at 80% falls short, since the test is discrete. */
const POWER_Z = 1.2816
/** Beyond this many passes at stake, total failure reaches any level that a suite can have. */
const PLENTY_OF_PASSES = 200

/**
 * The smallest drop in the mean rate that the exact test would show about nine times in ten, if every case's rate fell
 * by the same factor. Undefined if not even total failure would reach `level`.
 */
export function detectableDrop(cases: readonly Design[], level: number): number | undefined {
  if (!totalFailureShows(cases, level)) return undefined
  const z = criticalZ(level)
  const continuity = 0.5 / mean(cases.map(({ headRuns }) => headRuns))
  const shows = (factor: number): boolean => {
    let drop = 0
    let varianceUnchanged = 0
    let varianceChanged = 0
    for (const { rate, baseRuns, headRuns } of cases) {
      const fallen = (1 - factor) * rate
      const joint = (baseRuns * rate + headRuns * fallen) / (baseRuns + headRuns)
      drop += rate - fallen
      varianceUnchanged += joint * (1 - joint) * (1 / baseRuns + 1 / headRuns)
      varianceChanged += (rate * (1 - rate)) / baseRuns + (fallen * (1 - fallen)) / headRuns
    }
    return drop - continuity >= z * Math.sqrt(varianceUnchanged) + POWER_Z * Math.sqrt(varianceChanged)
  }
  return bisect(shows, 0, 1, 16) * mean(cases.map(({ rate }) => rate))
}

function totalFailureShows(cases: readonly Design[], level: number): boolean {
  const atStake = cases.reduce((sum, { rate, baseRuns, headRuns }) => sum + rate * Math.min(baseRuns, headRuns), 0)
  if (atStake > PLENTY_OF_PASSES) return true
  const strata = cases.map(({ rate, baseRuns, headRuns }) => ({
    base: { passed: Math.round(rate * baseRuns), runs: baseRuns },
    head: { passed: 0, runs: headRuns },
  }))
  return atMost(exactP(strata), level)
}
