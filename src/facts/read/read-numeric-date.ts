import type { DateParts } from '../calendar.ts'
import { type Moment, plainNumber } from '../fact.ts'
import type { Read, Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'
import { dateOf } from './read-date.ts'
import { readUnit } from './read-unit.ts'

/** `2026-09-30`, `30.09.2026`, `9/30/26`, `03/04`, `09/2026`. */
export function readNumericDate(scan: Scan, at: number): Read<Moment> | undefined {
  if (!scan.is(at, 'digits')) return undefined
  const { groups, mark, next } = readGroups(scan, at)
  const [first = '', second = '', third] = groups
  if (groups.length < 2 || groups.length > 3 || !groups.every((group) => /^(?:\d\d?|[12]\d{3})$/.test(group)))
    return undefined
  const [a, b] = [Number(first), Number(second)]
  if (first.length === 4) {
    if (third) return dateOf(scan, at, next, [{ year: a, month: b, day: Number(third) }])
    const isSeason = b === (a % 100) + 1
    return mark === '-' && second.length === 2 && !isSeason
      ? dateOf(scan, at, next, [{ year: a, month: b }])
      : undefined
  }
  if (second.length === 4) return mark === '/' && !third ? dateOf(scan, at, next, [{ year: b, month: a }]) : undefined
  if (third === undefined) return readYearless(scan, at, { groups, mark, next })
  // `1.2.10` is a version.
  const isShort = third.length === 2 && mark !== '/' && first.length + second.length < 4
  if (third.length === 1 || (isShort && !leadsGermanDate(scan.preceding(at)))) return undefined
  const year = third.length === 4 ? Number(third) : Number(third) + (Number(third) < 70 ? 2000 : 1900)
  return dateOf(scan, at, next, inBothOrders(scan, mark, { year, month: b, day: a }))
}

/** The date that `8/2` may be, where nothing says that it is one. */
export function slashedDate(scan: Scan, at: number): Moment | undefined {
  if (scan.attached(at + 1) !== '/' || !scan.attached(at + 2)) return undefined
  const [day, month] = [scan.integer(at, 2), scan.integer(at + 2, 2)]
  return day && month ? dateOf(scan, at, at + 3, inBothOrders(scan, '/', { day, month }))?.value : undefined
}

interface Groups {
  groups: string[]
  mark: string
  next: number
}

function readGroups(scan: Scan, at: number): Groups {
  if (scan.written(at).includes('.')) return { groups: scan.written(at).split('.'), mark: '.', next: at + 1 }
  const mark = scan.attached(at + 1)
  const groups = [scan.written(at)]
  let next = at + 1
  while (
    /^[-/]$/.test(mark) &&
    scan.attached(next) === mark &&
    scan.attached(next + 1) &&
    scan.is(next + 1, 'digits')
  ) {
    const isWholeDate = groups.length === 3 && groups.some((group) => group.length === 4)
    if (groups.length > 3 || (isWholeDate && /^(?:\d\d?|[12]\d{3})$/.test(scan.written(next + 1)))) break
    groups.push(scan.written(next + 1))
    next += 2
  }
  return { groups, mark, next }
}

function inBothOrders(scan: Scan, mark: string, dayFirst: Required<Omit<DateParts, 'year'>> & DateParts): DateParts[] {
  const monthFirst = { ...dayFirst, month: dayFirst.day, day: dayFirst.month }
  // Only English ever puts the month first with dots.
  if (mark === '.' && scan.language !== 'en' && dayFirst.month <= 12) return [dayFirst]
  return scan.language === 'en' && mark !== '.' ? [monthFirst, dayFirst] : [dayFirst, monthFirst]
}

const leadsGermanDate = wordList('am bis ab vom zum den dem')
const leadsExpiry = wordList('exp expires expiry expiration expiring thru gultig expire caduca validade')
const leadsDate = wordList('on by until due am bis ab vom zum den le du au el dia em ate')

function readYearless(scan: Scan, at: number, { groups, mark, next }: Groups): Read<Moment> | undefined {
  const [first = '', second = ''] = groups
  const dayFirst = { month: Number(second), day: Number(first) }
  if (mark === '.') {
    // No sentence goes on with a comma or a dash after its full stop, and no decimal starts with "02".
    const isLikely =
      leadsGermanDate(scan.preceding(at)) || /^0\d$/.test(first) || /^[,-]$/.test(scan.attached(next + 1))
    const date = scan.attached(next) === '.' && isLikely ? dateOf(scan, at, next + 1, [dayFirst]) : undefined
    if (date) date.value.alternatives = [plainNumber(Number(scan.written(at)), date.value)]
    return date
  }
  const isLikely = (first.length === 2 && second.length === 2) || first.startsWith('0') || leadsDate(scan.preceding(at))
  if (mark !== '/' || readUnit(scan, next) || !(isLikely || Number(second) > 16 || second.startsWith('0')))
    return undefined
  // A card's expiry: `08/27`.
  const isExpiry = Number(second) > 20 && [1, 2, 3].some((back) => leadsExpiry(scan.word(at - back)))
  const expiry = isExpiry ? [{ year: 2000 + Number(second), month: Number(first) }] : []
  const date = dateOf(scan, at, next, [...inBothOrders(scan, mark, dayFirst), ...expiry])
  if (date && !/(?:^|\/)0/.test(date.value.text)) {
    date.value.parts = [at, at + 2].map((part) => plainNumber(Number(scan.written(part)), scan.span(part, part + 1)))
  }
  return date
}
