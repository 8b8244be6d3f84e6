import type { Order, Tally } from '../domain/tally.ts'
import { firstRuns, mostRuns } from './planned-runs.ts'
import { isOpen, type RateTest } from './rate-test.ts'

/** The rounds of a check: the first runs of every case, then twice as many, then all, for the cases of open tests. */
export function* pacedRounds(tallies: readonly Tally[], tests: readonly RateTest[]): Generator<Order[], void> {
  yield tallies.map((tally) => ({ tally, upTo: firstRuns(tally) }))
  yield stillInDoubt(tallies, tests).map((tally) => ({ tally, upTo: Math.min(2 * firstRuns(tally), mostRuns(tally)) }))
  yield stillInDoubt(tallies, tests).map((tally) => ({ tally, upTo: mostRuns(tally) }))
}

/** Closes the tests that may close, for good, and gives the cases of the rest. */
function stillInDoubt(tallies: readonly Tally[], tests: readonly RateTest[]): Tally[] {
  const wanted = new Set<Tally>()
  for (const test of tests) {
    test.closed = !isOpen(test)
    if (!test.closed) for (const { tally } of test.series) wanted.add(tally)
  }
  return tallies.filter((tally) => wanted.has(tally))
}
