import { type Fact, isMoment } from '../../facts/fact.ts'
import { findFacts } from '../../facts/find-facts.ts'
import { listOf } from '../option-schemas.ts'
import { sentencesOf } from '../text/sentences.ts'
import type { ClaimSpec } from './schema.ts'

/** Durations convert within a family only: a month has no fixed number of days. */
const UNIT_FAMILIES = [
  new Map([
    ['second', 1],
    ['minute', 60],
    ['hour', 3600],
    ['day', 86_400],
    ['week', 604_800],
  ]),
  new Map([
    ['month', 1],
    ['year', 12],
  ]),
]

function valueIn(fact: Fact, unit: string | undefined): number | string | undefined {
  if (unit === undefined || isMoment(fact)) return fact.value
  if (fact.kind === 'money') return fact.currencies?.includes(unit.toUpperCase()) ? fact.value : undefined
  const wanted = fact.kind === 'duration' ? unit.replace(/s$/, '') : unit
  if (fact.unit === wanted) return fact.value
  const family = UNIT_FAMILIES.find((units) => units.has(wanted) && units.has(fact.unit ?? ''))
  return family && (fact.value * family.get(fact.unit!)!) / family.get(wanted)!
}

/** For each mention of a word, the fact of its sentence that stands closest. */
function nearWords(facts: Fact[], text: string, words: string[]): Fact[] {
  const chosen = new Set<Fact>()
  for (const sentence of sentencesOf(text)) {
    const inside = facts.filter(({ start }) => start >= sentence.start && start < sentence.end)
    if (inside.length === 0) continue
    for (const word of words) {
      const start = sentence.text.toLowerCase().indexOf(word.toLowerCase())
      if (start === -1) continue
      const from = sentence.start + start
      const gap = (fact: Fact): number => Math.max(fact.start - from - word.length, from - fact.end)
      chosen.add(inside.reduce((best, fact) => (gap(fact) < gap(best) ? fact : best)))
    }
  }
  return facts.filter((fact) => chosen.has(fact))
}

/** The values of the facts in a text that a claim asks for, in order. */
export function factsClaimed(text: string, { fact: kind, near, unit }: ClaimSpec): (number | string)[] {
  const facts = findFacts(text).filter((fact) => fact.kind === kind && valueIn(fact, unit) !== undefined)
  return (near ? nearWords(facts, text, listOf(near)) : facts).map((fact) => valueIn(fact, unit)!)
}
