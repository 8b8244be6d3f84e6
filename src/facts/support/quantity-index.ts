import { wordsOfKey } from '../data/key-meaning.ts'
import { isBare, isSmallCount, type Quantity, tidy } from '../fact.ts'
import type { PlacedFact } from '../facts-in.ts'
import { wordList } from '../text/word-list.ts'
import { convert, dimensionOf, unitsLike } from '../words/units.ts'
import { Shelves } from './shelves.ts'
import { convertedFrom, exactly, type Interval, roundedFrom } from './tolerance.ts'

/** "22 degrees" counts nothing: it leaves its unit open. */
const COUNTED =
  /(?<!degree|degre|grado|grau)s$|(?:en|people)$|^(?:staff|personnel|crew|person|mitarbeiter|kinder|leute)$/
/** What may follow an amount whose unit was left out: "the fee is 49 plus tax". */
const qualifiesAmount =
  wordList(`x by plus only total today now instead flat net gross including excluding incl excl exactly
  altogether overall max maximum min minimum monthly annually yearly weekly daily regardless unless upfront apiece
  netto brutto inklusive insgesamt zuzuglich seulement ttc ht apenas solo`)

const stemOf = (noun: string): string => noun.replace(/(?:ies|es|en|[sey])$/, '')

/** Signs differ with the point of view (a refund is -49 in a ledger), except on a thermometer. */
function signedReadings({ readings, hasOpenSign, unit }: Quantity): number[] {
  return hasOpenSign && !unit?.startsWith('°') ? readings.flatMap((reading) => [reading, -reading]) : readings
}

/** A bare number that may be a code: `900123456`, `900 123 456`. */
function digitsOf({ text }: Quantity, fewest: number): string | undefined {
  return text.length >= fewest && /^(?:\d+|\d{3}(?: \d{3}){2,3})$/.test(text) ? text.replaceAll(' ', '') : undefined
}

/** The quantities of the sources, by what each can support. */
export class QuantityIndex {
  readonly #shelves = new Shelves<PlacedFact>()
  /** Strings of digits, by their last four. */
  readonly #codes = new Map<string, Set<string>>()

  /** With `isExact`, nothing is rounded, and only what is stated as a quantity counts. */
  readonly #isExact: boolean

  constructor(isExact: boolean) {
    this.#isExact = isExact
  }

  add(quantity: Quantity, placed: PlacedFact): void {
    const digits = quantity.digits ?? digitsOf(quantity, 4)
    if (digits) this.#codes.set(digits.slice(-4), (this.#codes.get(digits.slice(-4)) ?? new Set<string>()).add(digits))
    const isUnstated =
      quantity.aside === 'implied' || (quantity.aside !== undefined && quantity.aside !== 'example' && isBare(quantity))
    if (quantity.aside === 'reference' || (this.#isExact && isUnstated)) return
    if (quantity.aside === 'implied' && quantity.unit) {
      this.#shelves.add('cycle', convert(quantity.value, quantity.unit, 'month'), placed)
      return
    }
    const shelves = shelvesOf(quantity, placed.key, this.#isExact)
    for (const reading of signedReadings(quantity)) {
      for (const shelf of shelves) this.#shelves.add(shelf, reading, placed)
      if (quantity.unit?.startsWith('°')) this.#shelves.add('any', reading, placed)
      // A share supports its percentage: 0.15 is 15%.
      const isShare = isBare(quantity) && Math.abs(reading) < 1 && reading !== 0
      if (isShare) this.#shelves.add('percent', tidy(reading * 100), placed)
      if (quantity.kind === 'percent' && !this.#isExact) this.addLoose(tidy(reading / 100), placed)
    }
  }

  /** A number that supports only a bare number, such as the year of a date. */
  addLoose(value: number, placed: PlacedFact): void {
    if (!this.#isExact) this.#shelves.add('loose', value, placed)
  }

  hasNumber(value: number): boolean {
    return this.#shelves.has('any', exactly(value)) || this.#shelves.has('loose', exactly(value))
  }

  supports(quantity: Quantity): boolean {
    if (quantity.digits) return this.#hasCode(quantity.digits)
    if (signedReadings(quantity).some((reading) => this.#hasReading(quantity, reading))) return true
    if (this.#isExact) return false
    const digits = digitsOf(quantity, 7)
    if (digits && this.#hasCode(digits)) return true
    return isSmallCount(quantity) && !this.#counted(quantity)
  }

  /** The source's count of the same thing, or else its closest value of the same kind. */
  nearest(quantity: Quantity): PlacedFact | undefined {
    const { value, unit, kind } = quantity
    const opposite = this.#shelves.nearest('any', -value)
    if (opposite?.distance === 0 && Math.sign(Number(opposite.item.fact.value)) === -Math.sign(value))
      return opposite.item
    const inUnits =
      unit &&
      unitsLike(unit).flatMap((other) => {
        const found = this.#shelves.nearest(`unit ${other}`, convert(value, unit, other))
        return found ? { item: found.item, distance: convert(found.distance, other, unit) } : []
      })
    const sameKind = inUnits
      ? inUnits.toSorted((a, b) => a.distance - b.distance)[0]
      : this.#shelves.nearest(kind === 'number' ? (quantity.role ?? 'bare') : kind, value)
    const any = this.#shelves.nearest('any', value)
    // "30 months" is best explained by "30 days".
    const isSameFigure = any?.distance === 0 && (any.item.fact.kind === kind || !sameKind)
    return this.#counted(quantity) ?? (isSameFigure ? any : (sameKind ?? any))?.item
  }

  #counted({ noun, head, value }: Quantity): PlacedFact | undefined {
    const countOf = (word: string | undefined): PlacedFact | undefined =>
      word ? this.#shelves.nearest(`noun ${stemOf(word)}`, value)?.item : undefined
    const whole = countOf(head)
    // "Two sick passengers" may be some of three passengers, but four cannot be.
    return countOf(noun) ?? (whole && value > Number(whole.fact.value) ? whole : undefined)
  }

  /** A phone number is the same with or without its country code, and a card is named by its last digits. */
  #hasCode(digits: string): boolean {
    const known = this.#codes.get(digits.slice(-4))
    if (!known || known.has(digits)) return known !== undefined
    const bare = digits.replace(/^0+(?=\d{7})/, '')
    for (const code of known) {
      if (
        code.endsWith(bare) ||
        (code.length >= 7 && bare.length - code.length <= 4 && bare.endsWith(code.replace(/^0+/, '')))
      )
        return true
    }
    return false
  }

  #hasReading(quantity: Quantity, reading: number): boolean {
    const interval = this.#isExact ? exactly(reading) : roundedFrom(quantity, reading)
    const on = (shelf: string): boolean => this.#shelves.has(shelf, interval)
    if (isBare(quantity)) return on('any') || this.#shelves.has('loose', exactly(reading))
    // A number without a unit could be anything, so "about 30 days" cannot lean on a stray 28.
    const isApproximate = quantity.hedge !== undefined && quantity.kind === 'duration'
    if (this.#shelves.has('bare', isApproximate ? exactly(reading) : interval)) return true
    if (quantity.kind === 'percent') return on('percent')
    if (quantity.unit)
      return (
        (!this.#isExact && this.#shelves.has('count', exactly(reading))) ||
        this.#hasInAnyUnit(quantity, quantity.unit, reading, interval)
      )
    const currencies = quantity.currencies ?? []
    return currencies.length === 0 ? on('money') : on('price') || currencies.some((code) => on(code))
  }

  #hasInAnyUnit(quantity: Quantity, unit: string, reading: number, interval: Interval): boolean {
    // "5 days" may leave out that they are business days, but may not add it.
    if (unit === 'day' && !this.#isExact && this.#shelves.has('unit business_day', interval)) return true
    // "Monthly" supports "one month", but must not pass for a period of 30 days.
    const isCalendar = unit === 'week' || unit === 'month' || unit === 'year' || (unit === 'night' && reading === 1)
    if (isCalendar && this.#shelves.has('cycle', exactly(convert(reading, unit, 'month')))) return true
    const isRounded = quantity.kind !== 'duration' && !this.#isExact
    return unitsLike(unit).some((other) => {
      const [low, high] = isRounded && other !== unit ? convertedFrom(quantity, reading) : interval
      return this.#shelves.has(`unit ${other}`, [convert(low, unit, other), convert(high, unit, other)])
    })
  }
}

function shelvesOf(quantity: Quantity, key: string | undefined, isExact: boolean): string[] {
  const { kind, unit, currencies = [], noun, aside, role } = quantity
  if (unit) return dimensionOf(unit) === 'temperature' ? [`unit ${unit}`] : ['any', `unit ${unit}`]
  if (kind === 'percent') return ['any', 'percent']
  if (kind === 'money') return ['any', 'money', ...(currencies.length === 0 ? ['price'] : currencies)]
  if (aside && aside !== 'example') return ['loose']
  const counted = noun ?? (key && wordsOfKey(key).at(-1))
  // "45 customers" and "45 staff" do not support "45 days".
  // A source gets the benefit of the doubt about any other word, and a reply that must state the fact does not.
  const takesAnyUnit = !noun || (isExact ? qualifiesAmount(noun) : !COUNTED.test(noun))
  return ['any', ...(takesAnyUnit ? [role ?? 'bare'] : []), ...(counted ? [`noun ${stemOf(counted)}`] : [])]
}
