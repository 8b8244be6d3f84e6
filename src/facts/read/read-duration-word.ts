import { plainNumber, type Quantity } from '../fact.ts'
import { phrases } from '../text/phrases.ts'
import type { Read, Scan } from '../text/scan.ts'
import { germanValue } from '../words/number-words.ts'
import { germanAdjectiveOf, inUnit } from './read-unit.ts'

const durationWords = phrases(() => [
  [{ count: 1.5, unit: 'hour' }, 'hora y media, hora e meia'],
  [{ count: 1.5, unit: 'day' }, 'dia y medio, dia e meio'],
  [{ count: 1.5, unit: 'week' }, 'semana y media, semana e meia'],
  [{ count: 1.5, unit: 'month' }, 'mes y medio, mes e meio'],
  [{ count: 1.5, unit: 'year' }, 'ano y medio, ano e meio'],
  [{ count: 15, unit: 'minute' }, 'viertelstunde'],
  [{ count: 45, unit: 'minute' }, 'dreiviertelstunde'],
])

function germanCompound(word: string): { count: number; unit: string } | undefined {
  const adjective = germanAdjectiveOf(word)
  const count = adjective?.prefix ? germanValue(adjective.prefix) : undefined
  return adjective && count ? { count, unit: adjective.unit } : undefined
}

export function mayStartDurationWord(word: string): boolean {
  return durationWords.mayStartWith(word) || germanCompound(word) !== undefined
}

/** A duration whose number is no word of its own: "vierzehntägig", "Zweijahresvertrag", "año y medio". */
export function readDurationWord(scan: Scan, at: number): Read<Quantity> | undefined {
  const phrase = durationWords.at(scan, at)
  const found = phrase?.value ?? germanCompound(scan.word(at))
  if (!found) return undefined
  const next = phrase?.next ?? at + 1
  return { value: inUnit({ ...plainNumber(found.count, scan.span(at, next)), spelt: true }, found.unit), next }
}
