import type { Language } from '../text/language.ts'
import type { Read, Scan } from '../text/scan.ts'

/** A number before its unit is known. */
export interface Amount {
  readings: [number, ...number[]]
  step?: number
  scale?: number
  spelt?: boolean
  /** The tokens of digits that may be meant singly. */
  partsAt?: number[]
}

const FRACTION_SIGN = /^[¼-¾⅐-⅞]$/

/** `1,249.50`, `1.249,50`, `40 000`, `.5`, `1e6`, `3/4`, `2 1/4` and `1½`. */
export function readDigits(scan: Scan, at: number): Read<Amount> | undefined {
  const fraction = readFraction(scan, at)
  if (fraction) return fraction
  if (startsWithDecimalMark(scan, at)) return withAmount(amountOf(`0.${scan.written(at + 1)}`, 'en'), at + 2)
  if (!scan.is(at, 'digits')) return undefined
  const whole = scan.integer(at, 3)
  const rest = whole === undefined || scan.startsLine(at + 1) ? undefined : readFraction(scan, scan.skipHyphen(at + 1))
  if (whole !== undefined && rest && rest.value.readings[0] < 1) {
    return { value: { readings: [whole + rest.value.readings[0]] }, next: rest.next }
  }
  return readSpacedGroups(scan, at) ?? withExponent(scan, withAmount(amountOf(scan.written(at), scan.language), at + 1))
}

function withAmount(value: Amount | undefined, next: number): Read<Amount> | undefined {
  return value && { value, next }
}

function startsWithDecimalMark(scan: Scan, at: number): boolean {
  if (scan.word(at) !== '.' || !scan.attached(at + 1) || scan.integer(at + 1, 20) === undefined) return false
  return !scan.attached(at) || /^[$€£(]$/.test(scan.word(at - 1))
}

function readFraction(scan: Scan, at: number): Read<Amount> | undefined {
  if (FRACTION_SIGN.test(scan.word(at))) {
    const [above, below] = scan.word(at).normalize('NFKD').split('⁄')
    return { value: { readings: [Number(above) / Number(below)] }, next: at + 1 }
  }
  if (!['/', '⁄'].includes(scan.attached(at + 1)) || !scan.attached(at + 2)) return undefined
  const [above, below] = [scan.integer(at, 2), scan.integer(at + 2, 2)]
  if (!above || !below || above >= below || ![2, 3, 4, 5, 6, 8, 10, 16, 32].includes(below)) return undefined
  if (scan.attached(at + 3) === '/') return undefined
  return { value: { readings: [above / below], partsAt: [at, at + 2] }, next: at + 3 }
}

function readSpacedGroups(scan: Scan, at: number): Read<Amount> | undefined {
  if (!/^[1-9]\d{0,2}$/.test(scan.written(at))) return undefined
  const partsAt = [at]
  for (let next = at + 1; partsAt.length < 6 && isNextGroup(scan, next); next++) {
    partsAt.push(next)
    if (scan.written(next).length > 3) break
  }
  if (partsAt.length === 1) return undefined
  const amount = amountOf(partsAt.map((part) => scan.written(part)).join(''), scan.language)
  // A group with a leading zero is no number of its own, and a space that does not break is meant to join.
  const mayBeApart = !/ 0|[^\d .,]/.test(scan.span(at, at + partsAt.length).text)
  return withAmount(amount && { ...amount, partsAt: mayBeApart ? partsAt : undefined }, at + partsAt.length)
}

function isNextGroup(scan: Scan, at: number): boolean {
  if (!/^\d{3}(?:[.,]\d+)?$/.test(scan.following(at))) return false
  return /^[ \u00a0\u2009\u202f]$/.test(scan.text.slice(scan.tokens[at - 1]?.end, scan.tokens[at]?.start))
}

function withExponent(scan: Scan, read: Read<Amount> | undefined): Read<Amount> | undefined {
  if (!read || scan.attached(read.next) !== 'e') return read
  const digitsAt = scan.skip(read.next + 1, '-', '+')
  if (
    !scan.attached(digitsAt) ||
    scan.integer(digitsAt, 2) === undefined ||
    (scan.is(digitsAt + 1, 'word') && scan.attached(digitsAt + 1))
  )
    return read
  const value = Number(`${read.value.readings[0]}e${scan.span(read.next + 1, digitsAt + 1).text}`)
  return Number.isFinite(value) ? { value: { readings: [value] }, next: digitsAt + 1 } : read
}

/** `undefined` for digits that are no number, such as the version `2.1.3`. */
export function amountOf(written: string, language: Language): Amount | undefined {
  const digits = /['’]/.test(written) ? written.replaceAll(/['’](?=\d{3}(?!\d))/g, '') : written
  if (digits.length > 40) return undefined
  if (/^\d+$/.test(digits)) return { readings: [Number(digits)] }
  const grouped = Number(digits.replaceAll(/[.,]/g, ''))
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) {
    const decimal = Number(digits.replace(',', '.'))
    const isDecimal = digits.includes('.') === (language === 'en')
    return { readings: isDecimal ? [decimal, grouped] : [grouped, decimal] }
  }
  if (/^[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:\.\d{3})+)$/.test(digits)) return { readings: [grouped] }
  const [, whole, decimals] = /^(\d+|\d{1,3}(?:,\d{2,3})+(?=\.)|\d{1,3}(?:\.\d{3})+(?=,))[.,](\d+)$/.exec(digits) ?? []
  if (whole === undefined || decimals === undefined) return undefined
  return { readings: [Number(`${whole.replaceAll(/[.,]/g, '')}.${decimals}`)], step: Number(`1e-${decimals.length}`) }
}
