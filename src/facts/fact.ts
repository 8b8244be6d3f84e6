export const FACT_KINDS = ['number', 'money', 'percent', 'duration', 'date', 'time'] as const
export type FactKind = (typeof FACT_KINDS)[number]

export interface Span {
  start: number
  end: number
  text: string
}

/**
 * Why a value is not a claim about the world: it numbers a list item or points at a passage (`reference`), belongs to
 * a turn of phrase (`idiom`), is a rank in words or a heading's number (`ordinal`), is part of a code such as `C-1842` (`identifier`),
 * shows the user what an answer might look like (`example`), or is only hinted at, as by "annual" or a month alone (`implied`).
 */
export type Aside = 'reference' | 'idiom' | 'ordinal' | 'identifier' | 'example' | 'implied'

/** What the words around a quantity say of it: "about 30", "more than 30", "under 30", "nearly 30". */
export type Hedge = 'about' | 'over' | 'under' | 'nearly'

interface Found extends Span {
  aside?: Aside
  /** Readings of another kind: "5 pounds" is money or a weight, and "17h" a time or a duration. */
  alternatives?: Fact[]
  /** What it is made of, where those may be meant singly: "2 hours 30 minutes", "4/5". */
  parts?: Fact[]
}

/** A number, an amount of money, a percentage or a duration. */
export interface Quantity extends Found {
  kind: 'number' | 'money' | 'percent' | 'duration'
  /** The likeliest reading. A percentage is in points, money in whole units, and a duration in its `unit`. */
  value: number
  /** Every reasonable reading, `value` first: `1.249` is 1.249 or 1249. */
  readings: number[]
  /** A duration's (`second` to `year`, `business_day`, `night`) or a measure's (`kg`, `km`, `°C`). */
  unit?: string
  /** Money: the ISO 4217 codes that its sign or name can mean, likeliest first. `$` has many; a bare price has none. */
  currencies?: readonly string[]
  /** The place of its last digit: 0.1 for "4.3", and 100,000 for "2.5 million". Absent for a plain whole number. */
  step?: number
  /** The word that multiplies it: 1,000,000 for "2.5 million", and 0.01 for "50 cents". */
  scale?: number
  hedge?: Hedge
  /** Its wording or its key says which way it goes ("a refund of", "fell by"), so a minus may be there or not. */
  hasOpenSign?: boolean
  /** Written in words. */
  spelt?: boolean
  /** The word after a number without a unit, which is what it counts. */
  noun?: string
  /** The plural that follows `noun`, where that is an adjective: "bags" in "2 checked bags". */
  head?: string
  /** What is known of a number without a unit: a `label` names a thing, and a `count` is no price or rate. */
  role?: 'label' | 'count'
  /** For a phone number and the like, which is compared by its digits. */
  digits?: string
}

/** A date (`2026-09-30`, `--09-30` without a year, `2026-09` without a day) or a time of day (`17:30`). */
export interface Moment extends Found {
  kind: 'date' | 'time'
  value: string
  /** Every reasonable reading, `value` first: `03/04` is in March or April, and `5:30` may be 17:30. */
  readings: string[]
  /** The day of the week that the text gives a date, from 0 for Sunday. */
  weekday?: number
}

export type Fact = Quantity | Moment

export function isMoment(fact: Fact): fact is Moment {
  return fact.kind === 'date' || fact.kind === 'time'
}

/** A number with no unit, currency or percent sign. */
export function isBare(fact: Fact): fact is Quantity & { kind: 'number'; unit: undefined } {
  return fact.kind === 'number' && fact.unit === undefined
}

/** "Two options", "three reviews": writers count such things themselves, so no source need state the number. */
export function isSmallCount(fact: Fact): boolean {
  return isBare(fact) && fact.spelt === true && fact.value <= 12
}

export function plainNumber(value: number, { start, end, text }: Span): Quantity {
  return { kind: 'number', value, readings: [value], start, end, text }
}

/** Drops the noise of binary fractions, so that 1.1 million is 1,100,000. */
export function tidy(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(15))
}
