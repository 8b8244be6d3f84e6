import type { Fact } from '../fact.ts'
import type { PlacedFact } from '../facts-in.ts'
import { scanOf } from '../scan-facts.ts'
import { phrases } from '../text/phrases.ts'
import type { Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'
import { weekdayAt } from '../words/calendar-words.ts'

const WEEK = [0, 1, 2, 3, 4, 5, 6]
const LONGEST_SENTENCE = 300

const dayGroups = phrases(() => [
  [WEEK, 'daily, every day, seven days a week, 7 days a week, täglich, tous les jours, todos los días, todos os dias'],
  [[1, 2, 3, 4, 5], 'weekdays, en semaine, entre semana'],
])
const isRange = wordList('- to through thru bis au a')
const isQualifier = wordList(`vary varies varying different except exception extended later earlier longer shorter most
  mostly some typically generally usually depending closed but between ausser meist geschlossen sauf ferme excepto
  cerrado exceto fechado weekend weekends mondays tuesdays wednesdays thursdays fridays saturdays sundays`)

/**
 * The times that a sentence gives for days on which the sources list others, as in `{"Monday": "9:00-17:00"}`. Each
 * comes with what that day has. Only a plain sentence is judged: one run of days, two times, and no reservation.
 */
export function wrongOpeningHours(claims: PlacedFact[], sources: PlacedFact[]): Map<Fact, PlacedFact> {
  const wrong = new Map<Fact, PlacedFact>()
  const times = claims.filter(({ fact }) => fact.kind === 'time')
  const schedule = times.length > 1 ? scheduleOf(sources) : new Map<number, PlacedFact[]>()
  if (schedule.size === 0) return wrong
  // An appointment on Monday has times of its own, which the sources give apart from the opening hours.
  const otherTimes = new Set(
    sources
      .filter((placed) => dayOf(placed) === undefined)
      .flatMap(({ fact }) => (fact.kind === 'time' ? fact.readings : [])),
  )
  const isGivenApart = (fact: Fact): boolean => fact.readings.some((reading) => otherTimes.has(String(reading)))
  for (const [at, opens] of times.entries()) {
    const closes = times[at + 1]
    if (closes?.within !== opens.within || closes.fact.start - opens.fact.end > 10) continue
    const { start, end } = sentenceAround(opens.within, opens.fact.start, closes.fact.end)
    const hasMoreTimes = [times[at - 1], times[at + 2]].some(
      (other) => other?.within === opens.within && other.fact.start >= start && other.fact.end <= end,
    )
    for (const day of hasMoreTimes ? [] : daysOf(scanOf(opens.within.slice(start, end)))) {
      const listed = schedule.get(day) ?? []
      for (const [side, { fact }] of [opens, closes].entries()) {
        const other = listed.at(-side)
        if (other && !isGivenApart(fact) && !listed.some((one) => shareReading(one.fact, fact))) wrong.set(fact, other)
      }
    }
  }
  return wrong
}

function shareReading(a: Fact, b: Fact): boolean {
  return a.readings.some((reading) => b.readings.some((other) => other === reading))
}

function dayOf({ fact, key }: PlacedFact): number | undefined {
  return fact.kind === 'time' && key ? weekdayAt(scanOf(key), 0) : undefined
}

function scheduleOf(sources: PlacedFact[]): Map<number, PlacedFact[]> {
  const schedule = new Map<number, PlacedFact[]>()
  for (const placed of sources) {
    const day = dayOf(placed)
    if (day === undefined) continue
    const listed = schedule.get(day) ?? []
    const isNew = !listed.some(({ fact }) => fact.value === placed.fact.value)
    if (isNew) schedule.set(day, [...listed, placed])
  }
  return schedule
}

function sentenceAround(text: string, from: number, to: number): { start: number; end: number } {
  const stop = /[.!?] (?=\p{Lu})|\n/u
  const before = text.slice(Math.max(0, from - LONGEST_SENTENCE), from).split(stop)
  // A time may end in the sentence's own full stop: "5 p.m."
  const [after = ''] = text.slice(to - 1, to + LONGEST_SENTENCE).split(stop)
  return { start: from - (before.at(-1)?.length ?? 0), end: Math.max(to, to - 1 + after.length) }
}

function daysOf(scan: Scan): number[] {
  const groups: number[][] = []
  for (let at = 0; at < scan.tokens.length; at++) {
    if (isQualifier(scan.word(at))) return []
    const first = weekdayAt(scan, at)
    const last = first !== undefined && isRange(scan.word(at + 1)) ? weekdayAt(scan, at + 2) : undefined
    const group = first === undefined ? dayGroups.at(scan, at)?.value : daysFrom(first, last ?? first)
    if (group) groups.push(group)
    if (last !== undefined) at += 2
  }
  return groups.length === 1 ? groups.flat() : []
}

function daysFrom(first: number, last: number): number[] {
  return WEEK.slice(0, ((last - first + 7) % 7) + 1).map((offset) => (first + offset) % 7)
}
