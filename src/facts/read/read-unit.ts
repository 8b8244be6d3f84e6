import { type Quantity, tidy } from '../fact.ts'
import type { Read, Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'
import { convert, dimensionOf, kindOfUnit, unitNames } from '../words/units.ts'
import { readAddedFraction, readAmount } from './read-amount.ts'
import { isAnd } from './read-cardinal.ts'

/** May stand between a number and its unit. */
const isModifier = wordList(`more additional extra further full whole consecutive straight calendar long short
  weitere weiteren volle vollen ganze ganzen plein pleine autre autres derniers dernieres premiers prochains primeros ultimos primeiros`)

const FRENCH_BYTES = new Map(Object.entries({ Ko: 'KB', Mo: 'MB', Go: 'GB', To: 'TB' }))

/** The unit after an amount: "30 days", "30-day", "30 more days", "5kg". */
export function readUnit(scan: Scan, at: number): Read<string> | undefined {
  let unitAt = scan.skipHyphen(at)
  if (isModifier(scan.following(unitAt))) unitAt = scan.skipHyphen(unitAt + 1)
  if (scan.startsLine(unitAt)) return undefined
  const bytes = scan.language === 'fr' ? FRENCH_BYTES.get(scan.written(unitAt)) : undefined
  if (bytes) return { value: bytes, next: unitAt + 1 }
  if (scan.word(unitAt) === 'm' && scan.attached(unitAt + 1) === '2') return { value: 'm²', next: unitAt + 2 }
  const unit = unitNames.at(scan, unitAt) ?? germanAdjective(scan, unitAt)
  if (!unit || unit.next > unitAt + 1) return unit
  return isUnitHere(scan, unitAt) ? unit : undefined
}

function isUnitHere(scan: Scan, at: number): boolean {
  const word = scan.word(at)
  if (word === 'an') return scan.language === 'fr'
  if (word === 'tag') return scan.language === 'de'
  if (word.length > 1 || !scan.is(at, 'word')) return true
  // A single letter: "5G" and "3D" are names, "l'" and "d'" are French, and "the 90s" are no seconds.
  if (word === 'w' || word === 'v') return scan.written(at) !== word && !scan.is(at + 1, 'digits')
  if (scan.written(at) !== word && word !== 'l') return false
  if (
    scan.attached(at + 1) === "'" ||
    (scan.attached(at + 1) === '.' && scan.is(at + 2, 'word') && scan.attached(at + 2))
  )
    return false
  return word !== 's' || !scan.attached(at) || !/^\d+0$/.test(scan.word(at - 1))
}

const GERMAN_ADJECTIVES: Record<string, string> = {
  minut: 'minute',
  stund: 'hour',
  tag: 'day',
  woch: 'week',
  monat: 'month',
  jahr: 'year',
}

/** The unit of "tägig", "dreimonatige" or "Dreimonatsfrist", and what stands before it in the word. */
export function germanAdjectiveOf(word: string): { prefix: string; unit: string } | undefined {
  const [, prefix = '', stem = ''] =
    /^(.*?)(minut|stund|tag|woch|monat|jahr)ig(?:e[mnrs]?)?$/.exec(word) ??
    /^(.{3,}?)(tag(?=es)|woch(?=en)|monat(?=s)|jahr(?=es)).{5}/.exec(word) ??
    []
  const unit = GERMAN_ADJECTIVES[stem]
  return unit ? { prefix, unit } : undefined
}

/** "30-tägig". */
function germanAdjective(scan: Scan, at: number): Read<string> | undefined {
  const adjective = scan.word(at).includes('ig') ? germanAdjectiveOf(scan.word(at)) : undefined
  return adjective?.prefix === '' ? { value: adjective.unit, next: at + 1 } : undefined
}

export function inUnit(quantity: Quantity, unit: string): Quantity {
  return { ...quantity, kind: kindOfUnit(unit), unit }
}

/** Joins "2 hours 30 minutes", "5 feet 10 inches" and "an hour and a half" into one quantity. */
export function withRemainder(scan: Scan, first: Read<Quantity>): Read<Quantity> {
  const { value: whole, unit } = first.value
  if (!unit || !Number.isInteger(whole)) return first
  const half = readAddedFraction(scan, first.next)
  if (half && !readUnit(scan, scan.skip(half.next, 'a', 'an'))) {
    return { value: { ...first.value, value: whole + half.value, readings: [whole + half.value] }, next: half.next }
  }
  const restAt = afterJoiner(scan, first.next, unit)
  const amount = scan.startsLine(restAt) ? undefined : readAmount(scan, restAt)
  const named = amount && readUnit(scan, amount.next)
  if (!amount || !named) return first
  const smaller = unit === 'hour' && named.value === 'm' ? 'minute' : named.value
  const [rest] = amount.value.readings
  if (!isRemainder(rest, smaller, unit)) return first
  const part = inUnit({ kind: 'number', value: rest, readings: [rest], ...scan.span(restAt, named.next) }, smaller)
  const value = tidy(convert(whole, unit, smaller) + rest)
  const parts = [...(first.value.parts ?? [first.value]), part]
  const joined = { ...inUnit(first.value, smaller), value, readings: [value], parts }
  return withRemainder(scan, { value: joined, next: named.next })
}

/** "2 hours and 15 minutes", "2 hours, 15 minutes", "2 Std. 15 Min.". */
function afterJoiner(scan: Scan, at: number, unit: string): number {
  const mark = unit === 'hour' ? scan.attached(at) : ''
  const isShortened = mark === '.' && /^(?:std|hrs?)$/.test(scan.word(at - 1))
  const next = mark === ',' || isShortened ? at + 1 : at
  return isAnd(scan.following(next)) && mark !== ',' ? next + 1 : next
}

function isRemainder(value: number, smaller: string, unit: string): boolean {
  const dimension = dimensionOf(unit)
  if (dimension !== dimensionOf(smaller) || dimension === 'temperature') return false
  const ratio = convert(1, unit, smaller)
  // Months are of unequal length, so their days cannot be added up.
  return unit !== 'month' && ratio > 1 && ratio <= 60 && value < ratio
}
