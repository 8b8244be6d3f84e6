import { isRepeat, type Order, type Tally } from '../domain/tally.ts'
import type { Family } from './family.ts'
import { casesInDoubt } from './metric-test.ts'
import { firstRuns, mostRuns } from './planned-runs.ts'
import { isOpen } from './rate-test.ts'

/** The rounds of a check: the first runs of every case, then twice as many, then all, for the cases of open tests. */
export function* pacedRounds(tallies: readonly Tally[], family: Family): Generator<Order[], void> {
  yield tallies.map((tally) => ({ tally, upTo: firstRuns(tally) }))
  yield stillInDoubt(tallies, family).map((tally) => ({ tally, upTo: Math.min(2 * firstRuns(tally), mostRuns(tally)) }))
  // Those runs may open another test again.
  for (const ordered = new Set<Tally>(); ;) {
    const due = stillInDoubt(tallies, family).filter((tally) => !ordered.has(tally))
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
