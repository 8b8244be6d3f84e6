import type { PropertyRow } from '../../domain/decision.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { Property } from '../../domain/property.ts'
import type { Tally } from '../../domain/tally.ts'
import { upperBound } from '../../stats/intervals.ts'
import { checksOf, failuresIn, hasCompletedRun } from '../outcomes.ts'
import type { Standing } from '../standing.ts'

/** A property that a case redefines with another severity, or does not enforce, gets a row for each form. */
export function propertyRows({ tallies }: Standing, falseBlocks?: Map<string, number>): PropertyRow[] {
  const rows = new Map<string, PropertyRow>()
  const rowsByProperty = new Map<Property, PropertyRow>()
  function rowOf(property: Property): PropertyRow {
    const { id, oracle, severity, enforce: enforced } = property
    const key = `${severity} ${enforced} ${id}`
    const row = rows.get(key) ?? { id, oracle, severity, enforced, failed: 0, errors: 0, runs: 0 }
    rows.set(key, row)
    rowsByProperty.set(property, row)
    return row
  }

  for (const tally of tallies) {
    for (const property of tally.case.properties) {
      const row = rowsByProperty.get(property) ?? rowOf(property)
      const checks = checksOf(tally, property)
      row.failed += failuresIn(checks)
      row.runs += checks.runs
      row.errors += erroredChecks(tally, property)
    }
  }
  for (const row of rows.values()) {
    if (row.severity !== 'blocking' || row.runs === 0) continue
    row.upper_bound = upperBound(row.failed, row.runs)
    row.false_block_chance = falseBlocks?.get(row.id)
  }
  return [...rows.values()]
}

/** A run that itself ended in error is counted as that, and not again for each property. */
function erroredChecks(tally: Tally, { id, scope }: Property): number {
  if (scope === 'case') return Number(ownValue(tally.caseOutcomes, id) === 'error' && hasCompletedRun(tally))
  let errors = 0
  for (const { error, outcomes } of tally.runs) if (!error && outcomes[id] === 'error') errors++
  return errors
}
