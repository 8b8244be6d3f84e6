import type { Pool } from '../domain/baseline.ts'
import { isRated } from '../domain/property.ts'
import type { Suite } from '../domain/suite.ts'
import { emptyTally, type Tally } from '../domain/tally.ts'
import { isComparable, pooledCase } from './comparison.ts'
import { countRuns, withOutcomes } from './series.ts'

/** A pool's runs as if a job had just made them. Each case keeps the rated properties that the pool has outcomes for. */
export function pooledTallies(suite: Suite, pool: Pool): Tally[] {
  return suite.cases.flatMap((testCase) => {
    const pooled = pooledCase(testCase, pool)
    if (!pooled) return []
    const properties = testCase.properties.filter((property) => {
      return (
        isRated(property) &&
        isComparable(testCase, pooled, property.id) &&
        countRuns(pooled.runs, [property.id]).runs > 0
      )
    })
    const ids = properties.map(({ id }) => id)
    const runs = [...withOutcomes(pooled.runs, ids)]
    return properties.length > 0 ? [{ ...emptyTally({ ...testCase, properties }), runs }] : []
  })
}
