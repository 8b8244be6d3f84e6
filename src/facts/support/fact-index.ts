import { dateParts, DAY_MS, minuteOfDay, withoutYear } from '../calendar.ts'
import { type Fact, isMoment, type Moment } from '../fact.ts'
import type { PlacedFact } from '../facts-in.ts'
import { QuantityIndex } from './quantity-index.ts'
import { Shelves } from './shelves.ts'

/** Says whether some facts support another, comparing values rather than spellings. */
export class FactIndex {
  readonly #quantities: QuantityIndex
  readonly #isExact: boolean
  /** The times and dates as stated, and each date also without its year and without its day. */
  readonly #stated = new Set<string>()
  readonly #implied = new Set<string>()
  readonly #moments = new Shelves<PlacedFact>()

  /** `exact` asks whether the fact itself is there: nothing is rounded, and the 30 of a date is not the number 30. */
  constructor(facts: Iterable<PlacedFact>, { exact = false } = {}) {
    this.#isExact = exact
    this.#quantities = new QuantityIndex(exact)
    this.include(facts)
  }

  include(facts: Iterable<PlacedFact>): void {
    for (const placed of facts) this.#add(placed.fact, placed)
  }

  supports(fact: Fact): boolean {
    const isHeld = isMoment(fact)
      ? fact.readings.some((reading) => this.#hasMoment(reading))
      : this.#quantities.supports(fact)
    if (isHeld || fact.alternatives?.some((other) => this.supports(other))) return true
    return fact.parts?.every((part) => this.supports(part)) ?? false
  }

  /** The fact that an unsupported one most likely should have been. */
  nearest(fact: Fact): PlacedFact | undefined {
    if (!isMoment(fact)) return this.#quantities.nearest(fact)
    const hasYear = fact.kind === 'date' && !fact.value.startsWith('-')
    const dated = hasYear ? this.#moments.nearest('dated', Date.parse(fact.value) / DAY_MS) : undefined
    return (dated ?? this.#moments.nearest(fact.kind, positionOf(fact)))?.item
  }

  #add(fact: Fact, placed: PlacedFact): void {
    if (isMoment(fact)) this.#addMoment(fact, placed)
    else this.#quantities.add(fact, placed)
    for (const other of fact.alternatives ?? []) this.#add(other, placed)
    // "1 hour 30 minutes" does not support "1 hour", but "4/5" supports 4.
    if (!this.#isExact && fact.kind !== 'duration') for (const part of fact.parts ?? []) this.#add(part, placed)
  }

  #addMoment(moment: Moment, placed: PlacedFact): void {
    if (moment.aside !== 'implied') this.#moments.add(moment.kind, positionOf(moment), placed)
    for (const reading of moment.readings) {
      this.#stated.add(reading)
      if (moment.kind === 'time') {
        if (reading.endsWith(':00')) this.#quantities.addLoose(Number.parseInt(reading) % 12 || 12, placed)
        continue
      }
      const { year, month, day } = dateParts(reading)
      for (const part of [year, day]) if (part) this.#quantities.addLoose(part, placed)
      if (year) this.#moments.add('dated', Date.parse(reading) / DAY_MS, placed)
      if (year && day) this.#implied.add(withoutYear(reading)).add(reading.slice(0, 7))
      if (!year) this.#implied.add(`month ${month}`)
    }
  }

  #hasMoment(reading: string): boolean {
    if (this.#stated.has(reading) || this.#implied.has(reading)) return true
    if (reading.includes(':')) return false
    // The sources may give the day in one place, and the year in another.
    const { year, month, day } = dateParts(reading)
    if (!year) return false
    if (this.#isExact) return day !== undefined && this.#stated.has(withoutYear(reading))
    const hasRest = day ? this.#stated.has(withoutYear(reading)) : this.#implied.has(`month ${month}`)
    return hasRest && this.#quantities.hasNumber(year)
  }
}

/** Minutes into the day, or roughly days into the year. */
function positionOf({ kind, value }: Moment): number {
  if (kind === 'time') return minuteOfDay(value)
  const { month, day = 15 } = dateParts(value)
  return month * 31 + day
}
