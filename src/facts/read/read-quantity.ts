import { type Hedge, plainNumber, type Quantity, tidy } from '../fact.ts'
import { isFunctionWord } from '../text/language.ts'
import { phrases } from '../text/phrases.ts'
import type { Read, Scan } from '../text/scan.ts'
import { hasOpenSign } from './direction.ts'
import { readAmount } from './read-amount.ts'
import { type Amount, amountOf } from './read-digits.ts'
import { readCoin, readCurrencyAfter, readCurrencySign, withCents } from './read-money.ts'
import { inUnit, readUnit, withRemainder } from './read-unit.ts'

const percentNames = phrases(() => [
  [
    true,
    `%, ％, percent, percents, per cent, pour-cent, pourcents, pct, percentage point, percentage points, prozent, prozentpunkte, pour cent, pourcent,
    pour cents, por ciento, por cien, por cento, porcento, porciento`,
  ],
])

/** "Up to" and "at least" are missing on purpose: they state a limit, which must be exact. */
const hedges = phrases<Hedge>(() => [
  [
    'about',
    `about, around, approximately, approx, approx., roughly, circa, ca., ~, ≈, some, estimated, close to, etwa, rund,
    ungefahr, environ, autour de, pres de, aproximadamente, alrededor de, cerca de, unos, unas, uns, em torno de`,
  ],
  ['over', 'over, more than, above, upwards of, exceeding, >, uber, mehr als, plus de, mas de, mais de, acima de'],
  ['under', 'under, less than, fewer than, below, <, unter, weniger als, moins de, menos de'],
  ['nearly', 'nearly, almost, just under, fast, knapp, presque, casi, quase'],
])

/** A number with what the words around it make of it: money, a percentage, a duration or a measure. */
export function readQuantity(scan: Scan, at: number): Read<Quantity> | undefined {
  const unsignedAt = isMinus(scan, at) ? at + 1 : at
  const read = readPrefixedMoney(scan, unsignedAt) ?? readSuffixed(scan, unsignedAt)
  if (!read) return undefined
  const next = scan.attached(read.next) === '+' && !scan.attached(read.next + 1) ? read.next + 1 : read.next
  const quantity = Object.assign(unsignedAt > at ? negated(read.value) : read.value, scan.span(at, next))
  if (hasOpenSign(scan, at, next, quantity.value < 0) || /\d\)/.test(quantity.text)) quantity.hasOpenSign = true
  const hedge = next > read.next ? 'over' : hedgeBefore(scan, at)
  if (hedge) for (const reading of [quantity, ...(quantity.alternatives ?? [])]) Object.assign(reading, { hedge })
  return { value: quantity, next }
}

/** The `>` of a quotation or an arrow says nothing of the value. */
function hedgeBefore(scan: Scan, at: number): Hedge | undefined {
  const isMarkup = scan.word(at - 1) === '>' && (scan.startsLine(at - 1) || scan.attached(at - 1) !== '')
  return isMarkup ? undefined : hedges.before(scan, at)
}

/** Not a bullet, a dash between words or the hyphen of a range. */
function isMinus(scan: Scan, at: number): boolean {
  const sign = scan.written(at)
  if (sign === '-' || sign === '−') {
    const isFree = !scan.attached(at) || /^[(:=[{|,~≈]$/.test(scan.word(at - 1))
    const followsNumber = !scan.startsLine(at) && scan.is(at - 1, 'digits')
    return isFree && !followsNumber && scan.attached(at + 1) !== '' && !scan.is(at + 1, 'word')
  }
  return /^(?:minus|negative)$/.test(scan.word(at)) && scan.following(at + 1) !== 'a' && !scan.is(at - 1, 'digits')
}

function negated(quantity: Quantity): Quantity {
  return { ...quantity, value: 0 - quantity.value, readings: quantity.readings.map((reading) => 0 - reading) }
}

function numberOf(scan: Scan, at: number, { value: amount, next }: Read<Amount>): Quantity {
  const { readings, step, scale, spelt, partsAt } = amount
  const { start, end, text } = scan.span(at, next)
  const number: Quantity = {
    kind: 'number',
    value: readings[0],
    readings,
    unit: undefined,
    step,
    scale,
    spelt,
    start,
    end,
    text,
  }
  if (partsAt) {
    number.parts = partsAt.map((part) =>
      plainNumber(amountOf(scan.written(part), scan.language)?.readings[0] ?? 0, scan.span(part, part + 1)),
    )
  }
  return number
}

/** Prices have two decimals, so `€1.249` is first of all over a thousand. */
function asMoney(number: Quantity, currencies: readonly string[]): Quantity {
  const readings =
    number.scale || number.readings.length === 1 ? number.readings : number.readings.toSorted((a, b) => b - a)
  const { step, scale, spelt, parts, start, end, text } = number
  return { kind: 'money', value: readings[0] ?? 0, readings, currencies, step, scale, spelt, parts, start, end, text }
}

function readPrefixedMoney(scan: Scan, at: number): Read<Quantity> | undefined {
  const sign = readCurrencySign(scan, at)
  if (!sign || scan.startsLine(sign.next)) return undefined
  const isNegative = scan.attached(sign.next) === '-'
  const isBracketed = scan.word(sign.next) === '(' && scan.attached(sign.next + 2) === ')'
  const amountAt = isNegative || isBracketed ? sign.next + 1 : sign.next
  const amount = scan.is(amountAt, 'word') ? undefined : readAmount(scan, amountAt, true)
  if (!amount) return undefined
  // "$49 CAD" says which dollar.
  const named = readCurrencyAfter(scan, amount.next, amount.value.scale !== undefined)
  const narrowed = named?.value.filter((code) => sign.value.includes(code)) ?? []
  const isNamed = named && narrowed.length > 0 && scan.is(named.next - 1, 'word')
  const money = asMoney(numberOf(scan, amountAt, amount), isNamed ? narrowed : sign.value)
  return withCents(scan, { value: isNegative ? negated(money) : money, next: isNamed ? named.next : amount.next })
}

function readSuffixed(scan: Scan, at: number): Read<Quantity> | undefined {
  const amount = readAmount(scan, at)
  if (!amount) return undefined
  const number = numberOf(scan, at, amount)
  const next = afterRepetition(scan, amount)

  const nameAt = number.value < 1 ? afterOfA(scan, next) : next
  const percent = scan.startsLine(next) ? undefined : percentNames.at(scan, scan.skipHyphen(nameAt))
  if (percent) return { value: { ...number, kind: 'percent' }, next: percent.next }

  const unit = readUnit(scan, nameAt)
  const currency = readCurrencyAfter(scan, next, number.scale !== undefined)
  if (currency) {
    const money = asMoney(number, currency.value)
    if (unit?.next === currency.next) money.alternatives = [inUnit(number, unit.value)]
    return withCents(scan, { value: money, next: currency.next })
  }
  const coin = readCoin(scan, next)
  if (coin) return { value: inHundredths(number, coin.value), next: coin.next }
  if (unit) return withRemainder(scan, { value: measured(scan, number, unit), next: unit.next })

  const nounAt = scan.skipHyphen(next)
  const noun = scan.is(nounAt, 'word') ? scan.following(nounAt) : ''
  if (noun && !isFunctionWord(noun)) {
    number.noun = noun
    const head = scan.following(nounAt + 1)
    if (!noun.endsWith('s') && /^[a-z]{3,}s$/.test(head) && !isFunctionWord(head)) number.head = head
  }
  return { value: number, next }
}

/** Contracts write "thirty (30) days". */
function afterRepetition(scan: Scan, { value, next }: Read<Amount>): number {
  const again = scan.following(next) === '(' ? readAmount(scan, next + 1) : undefined
  const isSame = again?.value.readings[0] === value.readings[0] && scan.word(again.next) === ')'
  return isSame ? again.next + 1 : next
}

/** "Half an hour", "a quarter of a mile", "un quart d'heure". */
function afterOfA(scan: Scan, at: number): number {
  const afterOf = scan.skip(scan.skip(scan.skipHyphen(at), 'of', 'de', 'd'), "'")
  return scan.language === 'en' ? scan.skip(afterOf, 'a', 'an') : afterOf
}

function inHundredths(number: Quantity, currencies: readonly string[]): Quantity {
  const readings = number.readings.map((reading) => tidy(reading / 100))
  const step = (number.step ?? 1) / 100
  return { ...number, kind: 'money', currencies, value: tidy(number.value / 100), readings, step, scale: 0.01 }
}

function measured(scan: Scan, number: Quantity, unit: Read<string>): Quantity {
  const quantity = inUnit(number, unit.value)
  if (scan.word(unit.next - 1) === 'm') {
    const value = tidy(number.value * 1e6)
    const millions = { ...number, value, readings: [value], step: (number.step ?? 1) * 1e6 }
    quantity.alternatives = [inUnit(number, 'minute'), millions]
  }
  return quantity
}
