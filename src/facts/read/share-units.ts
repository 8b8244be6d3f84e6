import { bothHalves, dateParts, dateValue } from '../calendar.ts'
import { type Fact, isBare, isMoment, type Moment, type Quantity, tidy } from '../fact.ts'
import { fold } from '../text/tokenize.ts'
import { inUnit } from './read-unit.ts'

type Link = 'range' | 'list' | 'comma'

const RANGE = /^(?:-{1,2}|-?to-?|through|thru|until|till|bis(?: zum)?|a|au|al|as|a las|hasta|ate)$/
const LIST = /^(?:,? ?(?:and|or|&|und|oder|et|ou|y|o|e)|- (?:and|or|und|oder)|\/)$/

/** Gives both ends of "3-5 days", "$10 to 15", "5-9 pm", "April 18 and 19" and "passages 1, 2" what only one end says. */
export function shareUnits(facts: Fact[], text: string): Fact[] {
  const shared = [...facts]
  const links = facts.map((fact, index) => linkBetween(text, fact, facts[index + 1]))
  for (let index = shared.length - 2; index >= 0; index--) {
    const [first, second, link] = [shared[index], shared[index + 1], links[index]]
    // A comma joins only a list that goes on: "7, 14 or 30 days".
    const isJoined = link === 'comma' ? second !== facts[index + 1] && links[index + 1] !== 'range' : link
    if (first && second && isJoined && isOpen(first)) shared[index] = fromNext(first, second, link === 'range') ?? first
  }
  for (const [index, link] of links.entries()) {
    const [first, second] = [shared[index], shared[index + 1]]
    if (first && second && link && isBare(second)) shared[index + 1] = fromPrevious(second, first, link) ?? second
  }
  return shared
}

function linkBetween(text: string, first: Fact, second: Fact | undefined): Link | undefined {
  if (!second || second.start - first.end > 16) return undefined
  const written = text.slice(first.end, second.start)
  if (written.includes('\n')) return undefined
  const between = fold(written)
    .replaceAll('*', '')
    .replace(/^(?:st|nd|rd|th|er|\.(?= bis| und|-))/, '')
    .trim()
  if (RANGE.test(between)) return 'range'
  if (LIST.test(between)) return 'list'
  return between === ',' ? 'comma' : undefined
}

function isOpen(fact: Fact): boolean {
  return fact.aside === undefined || (fact.aside === 'idiom' && fact.text.length > 1)
}

function fromNext(first: Fact, second: Fact, isRange: boolean): Fact | undefined {
  if (isMoment(first)) return undefined
  if (second.kind === 'time') return isBare(first) ? asTimeLike(first, second) : undefined
  if (second.kind === 'date') return isBare(first) ? asDayOf(first, second, -1) : undefined
  if (isMoment(second) || second.aside) return undefined
  const scale = second.scale && !first.scale && first.value * second.scale < second.value ? second.scale : 1
  const scaled = scale === 1 ? first : timesScale(first, scale)
  if (!isBare(first) || isBare(second)) return scale === 1 || first.unit ? undefined : { ...scaled, aside: undefined }
  // "In 2019 and 30 days later" is no range, but "from 45 to 30 days" is.
  if (isYear(first) && second.value < first.value) return undefined
  if (scaled.value >= second.value && !isRange) return undefined
  const { kind, unit, currencies, alternatives } = second
  const others = alternatives?.flatMap((other) => fromNext(first, other, isRange) ?? [])
  return { ...scaled, kind, unit, currencies, alternatives: others, aside: undefined, noun: undefined }
}

function fromPrevious(second: Quantity, first: Fact, link: Link): Fact | undefined {
  if (first.aside === 'reference') return /^[12]?\d$/.test(second.text) ? { ...second, aside: 'reference' } : undefined
  if (first.aside === 'ordinal' && link === 'range' && /^\d+$/.test(first.text)) return { ...second, aside: 'ordinal' }
  if (second.aside || link === 'comma') return undefined
  if (first.kind === 'date') return second.noun?.endsWith('s') ? undefined : asDayOf(second, first, 1)
  if (isMoment(first)) return link === 'range' && !second.noun?.endsWith('s') ? asTime(second) : undefined
  if (link !== 'range') return undefined
  if (first.kind === 'money' && second.value > first.value && !isYear(second)) {
    return { ...second, kind: 'money', currencies: first.currencies, noun: undefined }
  }
  if (isYear(first) && /^\d\d$/.test(second.text)) {
    const year = first.value - (first.value % 100) + second.value
    return { ...second, value: year, readings: [year, second.value] }
  }
  // "Open 9 to 5".
  if (isBare(first) && !second.noun) for (const end of [first, second]) end.alternatives ??= [asTime(end) ?? []].flat()
  return undefined
}

function isYear({ value, text }: Quantity): boolean {
  return /^\d{4}$/.test(text) && value >= 1800 && value < 2200
}

function timesScale(quantity: Quantity, scale: number): Quantity {
  const readings = quantity.readings.map((reading) => tidy(reading * scale))
  const value = tidy(quantity.value * scale)
  // "From 5 to 2 million" may mean five.
  return {
    ...quantity,
    value,
    readings: scale > 1 ? [...readings, quantity.value] : readings,
    scale,
    step: (quantity.step ?? 1) * scale,
  }
}

/** In "de 2 à 4 heures", both ends are times or both are durations. */
function asTimeLike(number: Quantity, time: Moment): Moment | undefined {
  const hour = asTime(number)
  return hour && time.alternatives ? { ...hour, alternatives: [inUnit(number, 'hour')] } : hour
}

/** The number as an hour of the day, if it can be one. */
export function asTime({ value, start, end, text }: Quantity): Moment | undefined {
  const [, hour = value, minute = 0] = /^(\d\d?)\.([0-5]\d)$/.exec(text)?.map(Number) ?? []
  if (!Number.isInteger(hour) || hour < 0 || hour > 24) return undefined
  const readings = bothHalves(hour, minute)
  return { kind: 'time', value: readings[0], readings, start, end, text }
}

/** The number as another day of the date's month, before it (-1) or after it (1). */
function asDayOf(number: Quantity, date: Moment, side: -1 | 1): Moment | undefined {
  const parts = dateParts(date.value)
  const isDayAdjacent =
    side === 1 ? /\d(?:st|nd|rd|th)?$/.test(date.text) && !parts.year : /^\d\d?(?!\d|[/.-]\d)/.test(date.text)
  if (!parts.day || !isDayAdjacent || !Number.isInteger(number.value) || Math.sign(number.value - parts.day) !== side)
    return undefined
  const value = dateValue({ ...parts, day: number.value })
  const { start, end, text } = number
  return value ? { kind: 'date', value, readings: [value], start, end, text } : undefined
}
