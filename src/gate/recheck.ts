import { isRated } from '../domain/property.ts'
import type { RecheckRow } from '../domain/result.ts'
import type { Tally } from '../domain/tally.ts'
import { atMost } from '../stats/at-most.ts'
import { meanDrop, meanRate, type Stratum } from '../stats/counts.ts'
import { exactP } from '../stats/exact-test.ts'
import type { Flagged } from './flagged.ts'
import { completedRuns } from './outcomes.ts'
import { countRuns, OVERALL } from './series.ts'

/** The chance that fresh runs confirm a false block at one of their looks, however stale the baseline is. */
const EARLY_LEVEL = 0.01
/** At the last look a weaker sign will do, if at least half of the drop is there again. */
const LAST_LEVEL = 0.05
/** The shares of the runs after which it looks. */
const LOOKS = [0.2, 0.5, 1]

const NO_RUNS = { passed: 0, runs: 0, rate: 0 }

/** Fresh runs of both commits, by case. */
export interface Today {
  base: ReadonlyMap<string, Tally>
  head: ReadonlyMap<string, Tally>
}

/**
 * Holds the tests that would block against fresh runs of both commits, which feel a provider's drift alike. It yields
 * the cases and how many runs each side must have. The narrowest test goes first, and one that is confirmed is enough:
 * then it returns that row alone.
 */
export function* recheckRounds(
  flagged: readonly Flagged[],
  today: Today,
  mostRuns: number,
): Generator<{ ids: string[]; upTo: number }, RecheckRow[]> {
  const cleared: RecheckRow[] = []
  for (const test of flagged.toSorted((a, b) => a.cases.length - b.cases.length || b.drop - a.drop)) {
    for (const share of LOOKS) {
      const upTo = Math.ceil(share * mostRuns)
      yield { ids: test.cases.map(({ id }) => id), upTo }
      const row = look(test, today, flagged.length, share === 1 ? upTo : undefined)
      if (row.confirmed) return [row]
      if (share === 1) cleared.push(row)
    }
  }
  return cleared
}

/** `allRuns` is set at the last look. Runs that could not have confirmed the drop, being too few, clear nothing. */
function look(test: Flagged, { base, head }: Today, tests: number, allRuns: number | undefined): RecheckRow {
  const strata = test.cases.map(({ id, properties }): Stratum => {
    const ids = test.property === OVERALL ? properties.filter(isRated).map((one) => one.id) : [test.property]
    // The base's crashes are left out: a checkout that was set up wrongly must not make the change look no worse.
    return { base: countRuns(completedRuns(base.get(id)!.runs), ids), head: countRuns(head.get(id)!.runs, ids) }
  })
  const paired = strata.filter((stratum) => stratum.base.runs > 0 && stratum.head.runs > 0)
  const p = exactP(paired)
  const standsAtLast = (runs: number): boolean =>
    paired.length < strata.length ||
    !hasEnoughRuns(paired, runs * strata.length, LAST_LEVEL / tests) ||
    (atMost(p, LAST_LEVEL / tests) && atMost(test.drop / 2, meanDrop(paired)))
  const onBase = meanRate(paired.map((stratum) => stratum.base)) ?? NO_RUNS
  const onHead = meanRate(strata.map((stratum) => stratum.head)) ?? NO_RUNS
  return {
    slice: test.slice,
    case_id: test.case_id,
    property: test.property,
    base_passed: onBase.passed,
    base_runs: onBase.runs,
    base_rate: onBase.rate,
    passed: onHead.passed,
    runs: onHead.runs,
    rate: onHead.rate,
    p_value: p,
    confirmed: atMost(p, EARLY_LEVEL / tests) || (allRuns !== undefined && standsAtLast(allRuns)),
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
