import type { Json } from '../domain/json.ts'
import { type Fact, isMoment, isSmallCount, tidy } from './fact.ts'
import { claimsIn } from './facts-in.ts'
import { FactIndex } from './support/fact-index.ts'
import { convert, dimensionOf } from './words/units.ts'

/** The sorted, normalised facts that a text states, so that two wordings can be compared. */
export function factKeys(text: string): string[] {
  return [...new Set(comparableFacts(text).map(factKey))].toSorted()
}

/** Leaves out the likes of "two things", which come and go with the wording. */
export function comparableFacts(value: Json): Fact[] {
  return claimsIn(value)
    .map(({ fact }) => fact)
    .filter((fact) => !isSmallCount(fact))
}

/** The facts that the others do not state in any spelling. */
export function lacking(facts: Fact[], others: Fact[]): Fact[] {
  const index = new FactIndex(
    others.map((fact) => ({ fact, within: fact.text })),
    { exact: true },
  )
  const keys = new Set(others.map(factKey))
  return facts.filter((fact) => !keys.has(factKey(fact)) && !index.supports(fact))
}

/** One spelling for each value: `EUR 49`, `14 day`, `15%`, `2026-09-30`. */
export function factKey(fact: Fact): string {
  if (isMoment(fact)) return fact.value
  const { kind, value, unit, currencies, digits } = fact
  if (kind === 'percent') return `${value}%`
  if (currencies?.[0]) return `${currencies[0]} ${value}`
  if (!unit) return digits ?? String(value)
  if (dimensionOf(unit) !== 'time') return `${value} ${unit}`
  const days = tidy(convert(value, unit, 'day'))
  const isInMonths = /^(?:month|year|decade|century)$/.test(unit)
  if (isInMonths) return `${tidy(convert(value, unit, 'month'))} month`
  return Number.isInteger(days) ? `${days} day` : `${tidy(convert(value, unit, 'minute'))} minute`
}
