import type { Case } from '../domain/case.ts'
import type { Acceptance } from '../domain/decision.ts'
import { lazy } from '../domain/lazy.ts'
import { isInvariant } from '../domain/property.ts'
import { isRepeat, type Order, type Tally } from '../domain/tally.ts'
import { assess, type Assessment, regressionsOf } from './assess.ts'
import { compare } from './comparison.ts'
import { type Family, familyOf } from './family.ts'
import { excusingGains, type Flagged } from './flagged.ts'
import { casesInDoubt } from './metric-test.ts'
import { firstRuns, isRecorded, mostRuns } from './planned-runs.ts'
import { poolRounds, type Refilled, whatMoved } from './pool-rounds.ts'
import { isOpen } from './rate-test.ts'
import type { Ending, GateInput, Standing } from './standing.ts'
import { violatedInBaseline } from './violations.ts'
import { waivedSeries, waiverFor } from './waivers.ts'

export interface Gate {
  /** The runs to make next, given the tallies. Empty when the job has all that it needs. */
  nextRound(): Order[]
  /** Whether one violation of this property in this case would surely block. */
  blocksAlready(testCase: Case, propertyId: string): boolean
  /** The tests that would block, each once. */
  flagged(accepted?: Acceptance): Flagged[]
  /** In a baseline job: the cases whose pooled runs must be dropped. */
  refilled(): Refilled
  /** The rows, and the findings for `decide`. */
  assess(ending: Ending): Assessment
}

/** Make it before the first run: the family of tests and their levels must not depend on any outcome. */
export function createGate(input: GateInput): Gate {
  const { suite, tallies, baseline, job, now } = input
  const comparisons = tallies.map((tally) => compare(tally, baseline))
  const family = familyOf(suite, comparisons, job === 'check', waivedSeries(input, comparisons))
  const standing: Standing = { ...input, comparisons, family }

  const refilled = lazy(() => (job === 'baseline' ? whatMoved(standing) : { slices: [], cases: new Set<string>() }))
  const knownViolations = lazy(() => violatedInBaseline(suite, baseline))
  const rounds = job === 'check' ? pacedRounds(tallies, family, suite.gate.min_drop) : poolRounds(comparisons, refilled)

  return {
    nextRound() {
      for (let round = rounds.next(); !round.done; round = rounds.next()) {
        const orders = round.value.filter(({ tally, upTo }) => !isRecorded(tally.case) && tally.runs.length < upTo)
        if (orders.length > 0) return orders
      }
      return []
    },
    blocksAlready(testCase, propertyId) {
      if (!testCase.properties.some((property) => property.id === propertyId && isInvariant(property))) return false
      if (waiverFor(suite, testCase, propertyId, now)) return false
      return suite.gate.existing_violations === 'block' || !knownViolations().has(propertyId)
    },
    flagged: (accepted) => [...regressionsOf(standing, accepted).values()],
    refilled,
    assess: (ending) => assess(standing, ending, refilled()),
  }
}

/** The rounds of a check: the first runs of every case, then twice as many, then all, for the cases of open tests. */
function* pacedRounds(tallies: readonly Tally[], family: Family, minDrop: number): Generator<Order[], void> {
  yield tallies.map((tally) => ({ tally, upTo: firstRuns(tally) }))
  yield stillInDoubt(tallies, family).map((tally) => ({ tally, upTo: Math.min(2 * firstRuns(tally), mostRuns(tally)) }))
  // Those runs may open another test again.
  for (const ordered = new Set<Tally>(); ;) {
    const isNew = (tally: Tally): boolean => !ordered.has(tally)
    const open = stillInDoubt(tallies, family).filter(isNew)
    const due = open.length > 0 ? open : excusingGains(family, minDrop).filter(isNew)
    if (due.length === 0) return
    for (const tally of due) ordered.add(tally)
    yield due.map((tally) => ({ tally, upTo: mostRuns(tally) }))
  }
}

/** Closes the tests that may close, and gives the cases of the rest. */
function stillInDoubt(tallies: readonly Tally[], { enforced, metrics }: Family): Tally[] {
  const wanted = new Set(metrics.flatMap(casesInDoubt))
  for (const test of enforced) {
    test.closed = !isOpen(test)
    if (!test.closed) for (const { tally } of test.series) if (!isRepeat(tally)) wanted.add(tally)
  }
  return tallies.filter((tally) => wanted.has(tally))
}
