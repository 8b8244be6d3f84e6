import { dateParts, DAY_MS, timeValue, minuteOfDay } from '../calendar.ts'
import { type Fact, isBare, isMoment, type Moment, type Quantity } from '../fact.ts'
import { convert, dimensionOf } from '../words/units.ts'
import { exactly, roundedFrom } from './tolerance.ts'

/** Operands are the values nearest in the text. With more, some sum of them would match almost anything. */
const REACH = 12
const ROUNDS = 3

/** The unsupported facts that follow by arithmetic from supported ones. A result may be used in turn. */
export function derivedFacts(facts: Fact[], supported: ReadonlySet<Fact>): Set<Fact> {
  const derived = new Set<Fact>()
  const isKnown = (fact: Fact): boolean => supported.has(fact) || derived.has(fact)
  for (let round = 0, before = -1; round < ROUNDS && derived.size > before; round++) {
    before = derived.size
    for (const [at, fact] of facts.entries()) {
      if (isKnown(fact)) continue
      const near = facts.slice(Math.max(0, at - 2 * REACH), at + REACH).filter(isKnown)
      if (isMoment(fact) ? isShifted(fact, near) : isComputed(fact, near)) derived.add(fact)
    }
  }
  return derived
}

function isComputed(target: Quantity, near: Fact[]): boolean {
  const quantities = near.filter((fact): fact is Quantity => !isMoment(fact))
  const terms = quantities.flatMap((quantity) => inTermsOf(target, quantity) ?? [])
  const results = [...sumsOf(terms), ...productsOf(target, quantities), ...spansOf(target, near.filter(isMoment))]
  return target.readings.some((reading) => {
    const size = Math.abs(reading)
    const [low, high] = target.hedge || target.step ? roundedFrom(target, size) : exactly(size)
    return results.some((result) => Math.abs(result) >= low - 1e-9 && Math.abs(result) <= high + 1e-9)
  })
}

/** The quantity in the target's unit, if the two can be added. */
function inTermsOf(target: Quantity, quantity: Quantity): number | undefined {
  if (target.kind !== quantity.kind) return undefined
  if (target.unit && quantity.unit) {
    return dimensionOf(target.unit) === dimensionOf(quantity.unit)
      ? convert(quantity.value, quantity.unit, target.unit)
      : undefined
  }
  const [wanted, given] = [target.currencies ?? [], quantity.currencies ?? []]
  const isSameCurrency = wanted.length === 0 || given.length === 0 || wanted.some((code) => given.includes(code))
  return isSameCurrency && target.unit === quantity.unit ? quantity.value : undefined
}

/** Any two added or subtracted, and any run of neighbours added up, also less the one that follows or precedes it. */
function sumsOf(terms: number[]): number[] {
  return terms.flatMap((first, at) => {
    let run = first
    return terms.slice(at + 1).flatMap((term) => {
      const sums = [first + term, first - term, run + term, run - term, 2 * first - run - term]
      run += term
      return sums
    })
  })
}

function productsOf(target: Quantity, quantities: Quantity[]): number[] {
  return quantities.flatMap((base) => {
    // In JSON, a price often has no currency while its total has.
    const value = inTermsOf(target, base) ?? (isBare(base) && target.kind === 'money' ? base.value : undefined)
    if (value === undefined) return []
    return quantities.flatMap((factor) => {
      if (factor === base || factor.kind === 'money') return []
      if (factor.kind !== 'percent') return value * factor.value
      const share = (value * factor.value) / 100
      return [share, value + share, value - share]
    })
  })
}

/** The time between two dates, or two times of day. */
function spansOf({ unit }: Quantity, moments: Moment[]): number[] {
  if (!unit || dimensionOf(unit) !== 'time') return []
  return moments.flatMap((from) =>
    moments
      .filter((to) => to !== from && to.kind === from.kind)
      .map((to) => {
        const minutes = minutesOf(to, from) - minutesOf(from, to)
        return convert(from.kind === 'time' ? (minutes + 1440) % 1440 : minutes, 'minute', unit)
      }),
  )
}

/** A date without a year takes the other's. */
function minutesOf({ kind, value }: Moment, other: Moment): number {
  if (kind === 'time') return minuteOfDay(value)
  const { year = dateParts(other.value).year ?? 2001, month, day = 1 } = dateParts(value)
  return Date.UTC(year, month - 1, day) / 60_000
}

/** Whether a date or a time is a supported one, moved by a supported duration. */
function isShifted(target: Moment, near: Fact[]): boolean {
  const origins = near.filter((fact): fact is Moment => fact.kind === target.kind)
  const durations = near.filter((fact): fact is Quantity => fact.kind === 'duration' && fact.unit !== 'business_day')
  return origins.some((origin) =>
    durations.some((duration) =>
      [1, -1].some((sign) => {
        const moved = shifted(origin, target, sign * duration.value, duration.unit ?? 'day')
        return target.readings.some((reading) => moved.endsWith(reading.replace(/^-/, '')))
      }),
    ),
  )
}

function shifted(origin: Moment, target: Moment, count: number, unit: string): string {
  const instant = new Date(minutesOf(origin, target) * 60_000)
  if (unit === 'month' || unit === 'year') instant.setUTCMonth(instant.getUTCMonth() + convert(count, unit, 'month'))
  else instant.setTime(instant.getTime() + Math.round(convert(count, unit, 'day') * DAY_MS))
  if (Number.isNaN(instant.getTime())) return ''
  return origin.kind === 'time'
    ? timeValue(instant.getUTCHours(), instant.getUTCMinutes())
    : instant.toISOString().slice(0, 10)
}
