import { type DateParts, dateValue } from '../calendar.ts'
import type { Moment } from '../fact.ts'
import type { Read, Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'
import { isShortMonth, monthAt } from '../words/calendar-words.ts'
import { readCardinal } from './read-cardinal.ts'
import { isOrdinalEnding, readSpeltOrdinal } from './read-ordinal.ts'
import { readUnit } from './read-unit.ts'

const isAlsoVerb = wordList('may march mar')

/** The readings of a date, likeliest first. Those that no calendar has are dropped. */
export function dateOf(scan: Scan, at: number, next: number, candidates: DateParts[]): Read<Moment> | undefined {
  const readings = [...new Set(candidates.flatMap((parts) => dateValue(parts) ?? []))]
  const [value] = readings
  const { start, end, text } = scan.span(at, next)
  return value ? { value: { kind: 'date', value, readings, start, end, text }, next } : undefined
}

/** A date that names its month: "September 30, 2026", "30. September", "1er mai", "5 de maio de 2026", "May 2026". */
export function readDate(scan: Scan, at: number): Read<Moment> | undefined {
  const month = monthAt(scan, at)
  return month ? readMonthFirst(scan, at, month) : readDayFirst(scan, at)
}

/** "In December" states no date, but a source that says so supports "December 2026" once it gives the year. */
export function readMonthAlone(scan: Scan, at: number): Read<Moment> | undefined {
  const month = monthAt(scan, at)
  if (!month || isAlsoVerb(scan.written(at)) || isShortMonth(scan.word(at))) return undefined
  const value = `--${String(month).padStart(2, '0')}`
  return { value: { kind: 'date', value, readings: [value], aside: 'implied', ...scan.span(at, at + 1) }, next: at + 1 }
}

function readMonthFirst(scan: Scan, at: number, month: number): Read<Moment> | undefined {
  const afterMonth = scan.skipHyphen(afterMonthName(scan, at))
  const dayAt = scan.skip(afterMonth, 'the')
  const day = scan.startsLine(dayAt) ? undefined : readDay(scan, dayAt)
  if (day && !isCount(scan, day.next) && (scan.is(dayAt, 'digits') || readSpeltOrdinal(scan, dayAt))) {
    const year = readYear(scan, day.next)
    const isPlain = scan.is(dayAt, 'digits') && dayAt === afterMonth
    if (isAlsoVerb(scan.written(at)) && !isPlain) return undefined
    return dateOf(scan, at, year?.next ?? day.next, [{ year: year?.value, month, day: day.value }])
  }
  const year = readYear(scan, afterMonth)
  return year && dateOf(scan, at, year.next, [{ year: year.value, month }])
}

function readDayFirst(scan: Scan, at: number): Read<Moment> | undefined {
  const day = readDay(scan, at)
  if (!day) return undefined
  const hasDot = scan.attached(day.next) === '.'
  const afterDay = hasDot ? day.next + 1 : day.next
  const monthPosition = scan.skip(
    scan.attached(afterDay) === '/' ? afterDay + 1 : scan.skipHyphen(afterDay),
    'of',
    'de',
  )
  const month = scan.startsLine(monthPosition) ? undefined : monthAt(scan, monthPosition)
  if (!month) return undefined
  const afterMonth = afterMonthName(scan, monthPosition)
  const year = readYear(scan, afterMonth)
  if (!year && isDoubtful(scan, at, monthPosition, hasDot)) return undefined
  const short = year || hasDot ? undefined : readShortYear(scan, at, afterMonth)
  if (short) {
    const readings = [{ year: 2000 + short.value, month, day: day.value }]
    return dateOf(
      scan,
      at,
      short.next,
      scan.attached(monthPosition) ? readings : [...readings, { month, day: short.value }],
    )
  }
  // In "1. May 5" and "passage 2 May 5", the day is the number after the month.
  if (!year && scan.language === 'en' && mayBeDay(scan, afterMonth)) return undefined
  return dateOf(scan, at, year?.next ?? monthPosition + 1, [{ year: year?.value, month, day: day.value }])
}

/** The year of `02-Aug-26`, `02AUG26` and "2 Aug 26". The last may also be a number before "Aug 26". */
function readShortYear(scan: Scan, dayAt: number, afterMonth: number): Read<number> | undefined {
  const isJoined =
    scan.attached(dayAt + 1) !== '' && scan.attached(afterMonth) !== '' && !isOrdinalEnding(scan.word(dayAt + 1))
  const at = isJoined && scan.attached(dayAt + 1) === '-' ? scan.skipHyphen(afterMonth) : afterMonth
  const year = scan.startsLine(at) || !scan.is(dayAt, 'digits') ? undefined : scan.integer(at, 2)
  if (year === undefined || year < 20 || scan.written(at).length < 2) return undefined
  const endsThere = !scan.attached(at + 1) || /^[.,;)|]$/.test(scan.attached(at + 1))
  const isAlone =
    scan.language === 'en' &&
    isShortMonth(scan.word(afterMonth - 1)) &&
    !readYear(scan, at + 1) &&
    !readUnit(scan, at + 1)
  return endsThere && (isJoined || isAlone) ? { value: year, next: at + 1 } : undefined
}

function mayBeDay(scan: Scan, at: number): boolean {
  const isHour = /[:h]/.test(scan.attached(at + 1))
  return Boolean(scan.integer(at, 2)) && !scan.startsLine(at) && !isHour
}

/** "These 5 may help", "one of May's ideas", "It costs 5. March is next". */
function isDoubtful(scan: Scan, dayAt: number, monthPosition: number, hasDot: boolean): boolean {
  if (hasDot)
    return (
      scan.language !== 'de' &&
      /^(?:may|march|june|july|january|february|october|december)$/.test(scan.word(monthPosition))
    )
  if (scan.is(dayAt, 'digits'))
    return isAlsoVerb(scan.written(monthPosition)) && scan.language === 'en' && monthPosition === dayAt + 1
  const isSpeltCardinal = !readSpeltOrdinal(scan, dayAt)
  return (
    (isSpeltCardinal && scan.language === 'en') ||
    isAlsoVerb(scan.written(monthPosition)) ||
    isShortMonth(scan.word(monthPosition))
  )
}

function afterMonthName(scan: Scan, at: number): number {
  return isShortMonth(scan.word(at)) && scan.attached(at + 1) === '.' ? at + 2 : at + 1
}

function readDay(scan: Scan, at: number): Read<number> | undefined {
  const digits = scan.integer(at, 2)
  if (digits === undefined)
    return scan.is(at, 'word') ? (readSpeltOrdinal(scan, at) ?? readCardinal(scan, at)) : undefined
  const hasEnding = isOrdinalEnding(scan.attached(at + 1)) || scan.attached(at + 1) === '°'
  return { value: digits, next: hasEnding ? at + 2 : at + 1 }
}

/** "In May 20 people" cannot be told from a date, but "in May 20%" and "in May 20 days" can. */
function isCount(scan: Scan, next: number): boolean {
  if (!scan.is(next - 1, 'digits')) return false
  const isClock = scan.attached(next) === ':' && scan.attached(next + 1) !== '' && scan.is(next + 1, 'digits')
  return isClock || scan.attached(next) === '%' || (readUnit(scan, next) !== undefined && scan.word(next).endsWith('s'))
}

function readYear(scan: Scan, at: number): Read<number> | undefined {
  const markAt = scan.skip(at, ',')
  if (scan.following(markAt) === "'" && !scan.attached(markAt) && /^[0-4]\d$/.test(scan.attached(markAt + 1)))
    return { value: 2000 + Number(scan.word(markAt + 1)), next: markAt + 2 }
  const yearAt = scan.attached(at) === '/' ? at + 1 : scan.skip(scan.skipHyphen(at), ',', 'of', 'de', 'del')
  const year = scan.startsLine(yearAt) ? undefined : scan.integer(yearAt, 4)
  return year && year >= 1000 && year < 2200 && !isCount(scan, yearAt + 1)
    ? { value: year, next: yearAt + 1 }
    : undefined
}
