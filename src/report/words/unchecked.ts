import type { CaseRow } from '../../domain/decision.ts'
import type { Check } from '../digest.ts'
import { name } from './figures.ts'
import { evidenceOf } from './violations.ts'

const MOST_CAUSES = 3

/** For each property that could not be checked although the run completed: the first case of each of its first causes. */
export function uncheckedProperties(rows: readonly CaseRow[]): Check[] {
  const causesOf = new Map<string, Map<string, Check>>()
  for (const row of rows) {
    for (const [property, counts] of Object.entries(row.properties)) {
      const { finding } = counts
      if (finding?.status !== 'error' || finding.excerpt?.error) continue
      const causes = causesOf.get(property) ?? new Map<string, Check>()
      causesOf.set(property, causes)
      if (causes.size < MOST_CAUSES && !causes.has(finding.evidence))
        causes.set(finding.evidence, { row, property, counts })
    }
  }
  return [...causesOf.values()].flatMap((causes) => [...causes.values()])
}

export function uncheckedSentence({ row, property, counts: { finding } }: Check): string {
  return `${name(property)} could not be checked in ${name(row.id)}: ${finding ? evidenceOf(finding) : ''}`
}
