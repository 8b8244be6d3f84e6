import { plainNumber, type Quantity } from '../fact.ts'
import { phrases } from '../text/phrases.ts'
import type { Read, Scan } from '../text/scan.ts'
import { germanValue } from '../words/number-words.ts'
import { germanAdjectiveOf, inUnit } from './read-unit.ts'

const oneAndAHalf = phrases(() => [
  ['hour', 'hora y media, hora e meia'],
  ['day', 'dia y medio, dia e meio'],
  ['week', 'semana y media, semana e meia'],
  ['month', 'mes y medio, mes e meio'],
  ['year', 'ano y medio, ano e meio'],
])

function germanCompound(word: string): { count: number; unit: string } | undefined {
  const adjective = germanAdjectiveOf(word)
  const count = adjective?.prefix ? germanValue(adjective.prefix) : undefined
  return adjective && count ? { count, unit: adjective.unit } : undefined
}

export function mayStartDurationWord(word: string): boolean {
  return oneAndAHalf.mayStartWith(word) || germanCompound(word) !== undefined
}

/** A duration whose number is no word of its own: "vierzehntägig", "año y medio". */
export function readDurationWord(scan: Scan, at: number): Read<Quantity> | undefined {
  const phrase = oneAndAHalf.at(scan, at)
  const found = phrase ? { count: 1.5, unit: phrase.value } : germanCompound(scan.word(at))
  if (!found) return undefined
  const next = phrase?.next ?? at + 1
  return { value: inUnit({ ...plainNumber(found.count, scan.span(at, next)), spelt: true }, found.unit), next }
}
