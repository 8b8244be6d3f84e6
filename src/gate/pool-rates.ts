import type { Pool } from '../domain/baseline.ts'
import type { Suite } from '../domain/suite.ts'
import { meanRate } from '../stats/counts.ts'
import { bySlice } from './comparison.ts'
import { pooledTallies } from './pooled-tallies.ts'
import { countRuns } from './series.ts'

/** The pool's rate `*`, by slice. */
export function poolRates(suite: Suite, pool: Pool): Record<string, number> {
  const cases = pooledTallies(suite, pool).map((tally) => {
    const ids = tally.case.properties.map(({ id }) => id)
    return { tally, ...countRuns(tally.runs, ids) }
  })
  const rates = [...bySlice(cases)].flatMap(([slice, members]) => {
    const mean = meanRate(members)
    return mean ? [[slice, mean.rate] as const] : []
  })
  return Object.fromEntries(rates)
}
