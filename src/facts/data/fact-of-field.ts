import { dateValue, timeValue } from '../calendar.ts'
import { type Fact, plainNumber, type Quantity, tidy } from '../fact.ts'
import { saysMinus } from '../read/direction.ts'
import { inUnit } from '../read/read-unit.ts'
import { meaningOf, type Siblings, wordsOfKey } from './key-meaning.ts'

/** A number in JSON, read with its key: `{"refund_days": 30}`, `{"amount": 49, "currency": "EUR"}`. */
export function factOfField(plain: Quantity, key: string, siblings: Siblings): Quantity {
  // The sign of an entry's `amount` tells whose books it is in.
  const hasOpenSign = wordsOfKey(key).some((word) => saysMinus(word) || word === 'amount')
  const number = hasOpenSign ? { ...plain, hasOpenSign } : plain
  const meaning = meaningOf(key, siblings)
  switch (meaning.is) {
    case 'percent': {
      const readings = Math.abs(number.value) <= 1 ? [number.value, tidy(number.value * 100)] : number.readings
      return { ...number, kind: 'percent', readings }
    }
    case 'unit': {
      // A key seldom says whether its days are working days.
      const alternatives = meaning.unit === 'day' ? [inUnit(number, 'business_day')] : undefined
      return { ...inUnit(number, meaning.unit), alternatives }
    }
    case 'money': {
      const money: Quantity = { ...number, kind: 'money', currencies: meaning.currencies }
      const whole = tidy(number.value / 100)
      if (meaning.hundredths === 'no' || !Number.isInteger(number.value)) return money
      if (meaning.hundredths === 'maybe') return { ...money, readings: [number.value, whole] }
      return { ...money, value: whole, readings: [whole], alternatives: [{ ...number, noun: 'cents' }] }
    }
    case 'instant':
      return { ...number, alternatives: momentsOf(number) }
    case 'things':
      return { ...number, role: 'count', noun: meaning.noun }
    case 'label':
    case 'count':
      return { ...number, role: meaning.is }
    case 'unknown':
      return number
  }
}

/** `20260930`, or seconds or milliseconds since 1970 as a date and a time in UTC. */
function momentsOf({ value, start, end, text }: Quantity): Fact[] {
  const [, year, month = 0, day] = /^(19\d\d|20\d\d)(\d\d)(\d\d)$/.exec(text)?.map(Number) ?? []
  const compact = dateValue({ year, month, day })
  if (compact) return [{ kind: 'date', value: compact, readings: [compact], start, end, text }]
  const seconds = value > 1e11 ? value / 1000 : value
  if (seconds < 1e8 || seconds > 5e9) return []
  const instant = new Date(seconds * 1000)
  const date = instant.toISOString().slice(0, 10)
  const time = timeValue(instant.getUTCHours(), instant.getUTCMinutes())
  return [
    { kind: 'date', value: date, readings: [date], start, end, text },
    { kind: 'time', value: time, readings: [time], start, end, text },
  ]
}

const ISO_DURATION = /^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/
const ISO_UNITS = ['years', 'months', 'weeks', 'days', 'hours', 'minutes', 'seconds']

/** `PT1H30M`, or `01:30:00` under a key that names a duration, as "1 hours 30 minutes" for the readers of prose. */
export function durationInWords(text: string, key = ''): string | undefined {
  const clock = /duration|dauer/i.test(key) ? /^(\d\d?):([0-5]\d):([0-5]\d)$/.exec(text) : null
  if (clock) return durationInWords(`PT${clock[1]}H${clock[2]}M${clock[3]}S`.replaceAll(/(?<=\D)0+[HMS]/g, ''))
  const counts = text.length < 40 ? ISO_DURATION.exec(text)?.slice(1) : undefined
  return counts?.flatMap((count, at) => (count ? `${count} ${ISO_UNITS[at]}` : [])).join(' ') || undefined
}

export function numberOfJson(value: number): Quantity {
  const text = String(value)
  const decimals = /\.(\d+)$/.exec(text)?.[1]?.length
  const number = plainNumber(value, { start: 0, end: text.length, text })
  return decimals ? { ...number, step: Number(`1e-${decimals}`) } : number
}
