import { dateParts, DAY_MS } from '../calendar.ts'
import type { Moment } from '../fact.ts'

/** German "Morgen" and Spanish "la mañana" are the morning. */
const RELATIVE_DAYS: [days: number, words: RegExp][] = [
  [
    1,
    /\b(?:[Tt]omorrow|(?:next|following) day|day (?:after|later)|morgen|nächsten Tag|[Dd]emain|lendemain|(?<!la )[Mm]añana|día siguiente|[Aa]manh[ãa]|dia seguinte)(?![a-z])/,
  ],
  [2, /day after tomorrow|[Üü]bermorgen|[Aa]près-demain|[Pp]asado mañana|[Dd]epois de amanhã/],
  [
    -1,
    /\b(?:[Yy]esterday|previous day|day (?:before|earlier)|[Gg]estern|la veille|[Aa]yer|día anterior|[Oo]ntem|dia anterior)\b/,
  ],
]

/** The steps in days that the texts speak of: 1 for "tomorrow" or "the next day". */
export function relativeDaysIn(texts: string[]): number[] {
  return RELATIVE_DAYS.filter(([, words]) => texts.some((text) => words.test(text))).map(([days]) => days)
}

/** The date from which this one lies so many days on. */
export function daysBefore(date: Moment, days: number): Moment {
  const readings = date.readings.flatMap((reading) => {
    const { year, month, day } = dateParts(reading)
    if (!day) return []
    const earlier = new Date(Date.UTC(year ?? 2001, month - 1, day) - days * DAY_MS).toISOString()
    return year ? earlier.slice(0, 10) : `-${earlier.slice(4, 10)}`
  })
  return { ...date, readings, alternatives: undefined, parts: undefined }
}
