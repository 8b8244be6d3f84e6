import type { CaseRow } from '../../domain/decision.ts'
import type { Check } from '../digest.ts'
import { name } from './figures.ts'
import { evidenceOf } from './violations.ts'

/** For each property, the first case on which it could not be checked although the run completed. */
export function uncheckedProperties(rows: readonly CaseRow[]): Check[] {
  const checks = new Map<string, Check>()
  for (const row of rows) {
    for (const [property, counts] of Object.entries(row.properties)) {
      const unchecked = counts.finding?.status === 'error' && !counts.finding.excerpt?.error
      if (unchecked && !checks.has(property)) checks.set(property, { row, property, counts })
    }
  }
  return [...checks.values()]
}

export function uncheckedSentence({ row, property, counts: { finding } }: Check): string {
  return `${name(property)} could not be checked in ${name(row.id)}: ${finding ? evidenceOf(finding) : ''}`
}
