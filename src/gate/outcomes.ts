import type { Pool } from '../domain/baseline.ts'
import type { Case } from '../domain/case.ts'
import { ownValue } from '../domain/own-value.ts'
import type { Property } from '../domain/property.ts'
import type { RunRecord, Status } from '../domain/run.ts'
import type { Counts } from '../stats/counts.ts'
import { isComparable, pooledCase } from './comparison.ts'
import { countRuns } from './series.ts'

/** A tally or a pooled case. */
interface Checked {
  runs: readonly RunRecord[]
  caseOutcomes: Record<string, Status>
}

/** The checks of a property that passed or failed. An oracle that looks at all runs makes one. */
export function checksOf({ runs, caseOutcomes }: Checked, { id, scope }: Property): Counts {
  if (scope === 'run') return countRuns(runs, [id])
  const status = ownValue(caseOutcomes, id)
  return { passed: Number(status === 'pass'), runs: Number(status === 'pass' || status === 'fail') }
}

/** The same of the pool, if it has any that can be compared. */
export function pooledChecks(testCase: Case, property: Property, pool: Pool | undefined): Counts | undefined {
  const pooled = pooledCase(testCase, pool)
  const checks = isComparable(testCase, pooled, property.id) ? checksOf(pooled, property) : undefined
  return checks?.runs ? checks : undefined
}

export function failuresIn({ passed, runs }: Counts): number {
  return runs - passed
}

export function hasCompletedRun({ runs }: Checked): boolean {
  return runs.some(({ error }) => !error)
}

export function completedRuns(runs: RunRecord[]): RunRecord[] {
  return runs.some(({ error }) => error) ? runs.filter(({ error }) => !error) : runs
}
