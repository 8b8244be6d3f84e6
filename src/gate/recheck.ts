import { isRated } from '../domain/property.ts'
import type { RecheckRow } from '../domain/result.ts'
import type { Tally } from '../domain/tally.ts'
import { atMost } from '../stats/at-most.ts'
import { meanRate, type Stratum } from '../stats/counts.ts'
import { exactP } from '../stats/exact-test.ts'
import type { Flagged } from './flagged.ts'
import { completedRuns } from './outcomes.ts'
import { countRuns, OVERALL } from './series.ts'

/** The chance that a recheck confirms a false block, however stale the baseline is. */
const RECHECK_ALPHA = 0.05

type Recheck = Omit<RecheckRow, 'slice' | 'case_id' | 'property'>

const NO_RUNS = { passed: 0, runs: 0, rate: 0 }

/**
 * Tests a flagged entry on fresh runs of both commits alone; `count` entries share the level. A recheck that could not
 * have confirmed it clears nothing: one with under half of the `plannedRuns` of a case, or too few to reach the level.
 */
export function confirms(
  entry: Flagged,
  base: readonly Tally[],
  head: readonly Tally[],
  count: number,
  plannedRuns?: number,
): Recheck {
  const baseRuns = new Map(base.map((tally) => [tally.case.id, tally.runs]))
  const headRuns = new Map(head.map((tally) => [tally.case.id, tally.runs]))
  let attempted = 0
  const strata = entry.cases.map(({ id, properties }): Stratum => {
    const ids = entry.property === OVERALL ? properties.filter(isRated).map((one) => one.id) : [entry.property]
    const [before, after] = [baseRuns.get(id) ?? [], headRuns.get(id) ?? []]
    attempted += Math.max(before.length, after.length)
    // The base's crashes are left out: a worktree that was set up wrongly must not make the change look no worse.
    return { base: countRuns(completedRuns(before), ids), head: countRuns(after, ids) }
  })

  const level = RECHECK_ALPHA / Math.max(1, count)
  const paired = strata.filter((stratum) => stratum.base.runs > 0 && stratum.head.runs > 0)
  const pValue = exactP(paired)
  const planned = plannedRuns === undefined ? attempted : plannedRuns * entry.cases.length
  const canClear = paired.length === strata.length && hasEnoughRuns(paired, planned, level)
  const onBase = meanRate(paired.map((stratum) => stratum.base)) ?? NO_RUNS
  const onHead = meanRate(strata.map((stratum) => stratum.head)) ?? NO_RUNS
  return {
    base_passed: onBase.passed,
    base_runs: onBase.runs,
    base_rate: onBase.rate,
    passed: onHead.passed,
    runs: onHead.runs,
    rate: onHead.rate,
    p_value: pValue,
    confirmed: !canClear || atMost(pValue, level),
  }
}

function hasEnoughRuns(strata: readonly Stratum[], planned: number, level: number): boolean {
  const usable = strata.reduce((sum, { base, head }) => sum + Math.min(base.runs, head.runs), 0)
  const totalFailure = strata.map(({ base, head }) => ({
    base: { passed: base.runs, runs: base.runs },
    head: { passed: 0, runs: head.runs },
  }))
  return usable >= planned / 2 && atMost(exactP(totalFailure), level)
}
