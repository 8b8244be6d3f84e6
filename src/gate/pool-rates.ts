import type { Pool } from '../domain/baseline.ts'
import type { TrendPoint } from '../domain/result.ts'
import type { Suite } from '../domain/suite.ts'
import { meanRate } from '../stats/counts.ts'
import { mean } from '../stats/describe.ts'
import { bySlice } from './comparison.ts'
import { pooledTallies } from './pooled-tallies.ts'
import { countRuns } from './series.ts'

/** The pool's rate `*`, and the mean cost of a run, by slice. */
export function poolRates(suite: Suite, pool: Pool): Pick<TrendPoint, 'rates' | 'costs'> {
  const cases = pooledTallies(suite, pool).map((tally) => {
    const ids = tally.case.properties.map(({ id }) => id)
    return { tally, ...countRuns(tally.runs, ids) }
  })
  const rates = [...bySlice(cases)].flatMap(([slice, members]) => {
    const mean = meanRate(members)
    return mean ? [[slice, mean.rate] as const] : []
  })
  const costs = [...bySlice(cases)].flatMap(([slice, members]) => {
    const known = members.flatMap(({ tally }) =>
      tally.runs.flatMap(({ metrics: { cost_usd: usd } }) => (typeof usd === 'number' ? usd : [])),
    )
    return known.length > 0 ? [[slice, mean(known)] as const] : []
  })
  return { rates: Object.fromEntries(rates), costs: Object.fromEntries(costs) }
}
