import { asText, type Json } from '../../domain/json.ts'
import { allMatches } from '../../expressions/pattern.ts'
import { type Fact, isMoment } from '../../facts/fact.ts'
import { findFacts } from '../../facts/find-facts.ts'
import { listOf } from '../option-schemas.ts'
import { sentencesOf } from '../text/sentences.ts'
import type { ClaimSpec } from './schema.ts'
import { typed } from './typed.ts'

function captured(text: string, pattern: string, flags: string | undefined): string[] {
  return allMatches(text, pattern, flags).map(
    ([whole, ...groups]) => groups.find((group) => group !== undefined) ?? whole,
  )
}

/** A claim that needs no model, from the value at its path. It is `null` if the reply does not make it. */
export function takeClaim(claim: ClaimSpec, source: Json | undefined): Json {
  const { pattern, flags, fact, pick, type } = claim
  if (pattern === undefined && fact === undefined) return typed(source, type)
  const text = source === undefined || source === null ? '' : asText(source)
  const parts = pattern === undefined ? [text] : captured(text, pattern, flags)
  const found = fact ? parts.flatMap((part) => factsClaimed(part, claim)) : parts
  if (type === 'boolean') return found.length > 0
  const values = found.map((value) => typed(value, type)).filter((value) => value !== null)
  return pick === 'all' ? values : (values.at(pick === 'last' ? -1 : 0) ?? null)
}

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
function factsClaimed(text: string, { fact: kind, near, unit }: ClaimSpec): (number | string)[] {
  const facts = findFacts(text).filter((fact) => fact.kind === kind && valueIn(fact, unit) !== undefined)
  return (near ? nearWords(facts, text, listOf(near)) : facts).map((fact) => valueIn(fact, unit)!)
}
