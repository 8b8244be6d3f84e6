export const FACT_KINDS = ['number', 'money', 'percent', 'duration', 'date', 'time'] as const
export type FactKind = (typeof FACT_KINDS)[number]

export interface Span {
  start: number
  end: number
  text: string
}

/**
 * Why a quantity is not a claim about the world: it numbers a list item or points at a passage (`reference`), belongs
 * to a turn of phrase (`idiom`), is a rank (`ordinal`), or counts what the text itself goes on to name (`count`).
 */
export type Aside = 'reference' | 'idiom' | 'ordinal' | 'count'

/** What the words before a quantity say of it: "about 30", "more than 30", "under 30". */
export type Hedge = 'about' | 'over' | 'under'

/** A number, an amount of money, a percentage or a duration. */
export interface Quantity extends Span {
  kind: 'number' | 'money' | 'percent' | 'duration'
  /** The likeliest reading. A percentage is in points: 12.5 for 12.5%. A duration is in its `unit`. */
  value: number
  /** Every reasonable reading, `value` first: `1.249` is 1.249 or 1249. */
  readings: number[]
  /** A duration's (`second` to `year`, `business_day`, `night`) or a measure's (`kg`, `km`, `°C`). */
  unit?: string
  /** Money: the ISO 4217 codes that its sign or name can mean, likeliest first. `$` has many. */
  currencies?: readonly string[]
  /** The place of its last digit where it is written as rounded: 100,000 for "2.5 million". */
  step?: number
  hedge?: Hedge
  /** Written in words. */
  spelt?: boolean
  aside?: Aside
}

/** A date (`2026-09-30`, `--09-30` without a year, `2026-09` without a day) or a time of day (`17:30`). */
export interface Moment extends Span {
  kind: 'date' | 'time'
  value: string
  /** Every reasonable reading, `value` first: `03/04` is in March or April, and `5:30` may be 17:30. */
  readings: string[]
  /** The day of the week that the text gives a date, from 0 for Sunday. */
  weekday?: number
  aside?: Aside
}

export type Fact = Quantity | Moment

export function isMoment(fact: Fact): fact is Moment {
  return fact.kind === 'date' || fact.kind === 'time'
}
