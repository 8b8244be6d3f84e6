import { dateParts, DAY_MS, withoutYear } from '../calendar.ts'
import type { Moment } from '../fact.ts'
import type { PlacedFact } from '../facts-in.ts'
import { FactIndex } from './fact-index.ts'

type Steps = [days: number, words: RegExp][]

/** German "Morgen" and Spanish "la mañana" are the morning. */
const FROM_TODAY: Steps = [
  [1, /\b(?:[Tt]omorrow|morgen|[Dd]emain|(?<!la )[Mm]añana|[Aa]manh[ãa])(?![a-z])/],
  [2, /day after tomorrow|[Üü]bermorgen|[Aa]près-demain|[Pp]asado mañana|[Dd]epois de amanhã/],
  [-1, /\b(?:[Yy]esterday|[Gg]estern|[Aa]yer|[Oo]ntem)\b/],
]

const FROM_ANY_DAY: Steps = [
  [1, /\b(?:(?:next|following) day|day (?:after|later)|nächsten Tag|lendemain|día siguiente|dia seguinte)\b/],
  [-1, /\b(?:previous day|day (?:before|earlier)|la veille|día anterior|dia anterior)\b/],
]

const TODAY = /today|current|\bnow\b|clock|timestamp|created|\bsent|published|\bdate\b|heute|aujourd|\bhoy\b|\bhoje\b/i

/** Whether a date is said to be the day of writing, by its key or by the words before it. */
function isToday({ fact, within, key = '' }: PlacedFact): boolean {
  const before = within.slice(Math.max(0, fact.start - 30), fact.start)
  return fact.kind === 'date' && (fact.start === 0 ? key === '' || TODAY.test(key) : TODAY.test(before))
}

/** Tells the dates that the texts reach by a step: "tomorrow" from today, or "the next day" from any date given. */
export function relativeDays(texts: string[], given: PlacedFact[], index: FactIndex): (date: Moment) => boolean {
  const spoken = (steps: Steps): number[] =>
    steps.filter(([, words]) => texts.some((text) => words.test(text))).map(([days]) => days)
  const [fromToday, fromAnyDay] = [spoken(FROM_TODAY), spoken(FROM_ANY_DAY)]
  const today = new FactIndex(given.filter(isToday))
  return (date) =>
    fromToday.some((days) => today.supports(daysBefore(date, days))) ||
    fromAnyDay.some((days) => index.supports(daysBefore(date, days)))
}

/** The date from which this one lies so many days on. */
function daysBefore(date: Moment, days: number): Moment {
  const readings = date.readings.flatMap((reading) => {
    const { year, month, day } = dateParts(reading)
    if (!day) return []
    const earlier = new Date(Date.UTC(year ?? 2001, month - 1, day) - days * DAY_MS).toISOString().slice(0, 10)
    return year ? earlier : withoutYear(earlier)
  })
  return { ...date, readings, alternatives: undefined, parts: undefined }
}
