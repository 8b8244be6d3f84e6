import { type Quantity, tidy } from '../fact.ts'
import type { Read, Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'
import { coinNames, currencyNames, currencySigns, isCurrencyCode } from '../words/currencies.ts'
import { readAmount } from './read-amount.ts'

const isWith = wordList('and und et y e con com')

export function readCurrencySign(scan: Scan, at: number): Read<readonly string[]> | undefined {
  const sign = currencySigns.at(scan, at)
  if (!sign || !scan.is(at, 'word')) return sign
  if (sign.value[0]?.toLowerCase() === scan.word(at)) return isCurrencyCode(scan.written(at)) ? sign : undefined
  // "A $50 fee" and "it's $50" are not Australian or Singapore dollars.
  const isSpaced = sign.next > at + 1 && !scan.attached(at + 1)
  if (isSpaced && !['R', 'US'].includes(scan.written(at))) return undefined
  return scan.attached(at) && scan.word(at - 1) === "'" && scan.word(at) === 's' ? undefined : sign
}

/** The currency after an amount: "49 €", "49 euros", "2 millions de dollars". */
export function readCurrencyAfter(scan: Scan, at: number, isScaled: boolean): Read<readonly string[]> | undefined {
  // German writes a round price as "49,- €".
  const isRound = /^[,.]$/.test(scan.attached(at)) && scan.attached(at + 1) === '-'
  let nameAt = isRound ? at + 2 : scan.skipHyphen(at)
  if (isScaled) nameAt = scan.skip(scan.skip(scan.skip(nameAt, '.'), 'de', 'd', 'of'), "'")
  if (scan.startsLine(nameAt)) return undefined
  const name = currencyNames.at(scan, nameAt)
  if (name) return name
  if (scan.word(nameAt) === 'real' && scan.language === 'pt') return { value: ['BRL'], next: nameAt + 1 }
  const sign = readCurrencySign(scan, nameAt)
  // In "2 $50 cards", the sign belongs to the next number.
  const opensNext = sign && scan.is(sign.next, 'digits') && scan.attached(sign.next) && !scan.attached(nameAt)
  return opensNext ? undefined : sign
}

export function readCoin(scan: Scan, at: number): Read<readonly string[]> | undefined {
  // "85p" is pence, but "1080p" and "5p.m." are not.
  const isPence = scan.attached(at) === 'p' && scan.integer(at - 1, 2) !== undefined && scan.attached(at + 2) !== 'm'
  if (isPence) return { value: ['GBP'], next: at + 1 }
  const coinAt = scan.skipHyphen(at)
  return scan.startsLine(coinAt) ? undefined : coinNames.at(scan, coinAt)
}

/** Adds the hundredths of "3 dollars and 50 cents", "zwei Euro fünfzig" and "49€90". */
export function withCents(scan: Scan, money: Read<Quantity>): Read<Quantity> {
  const cents = Number.isInteger(money.value.value) && !money.value.scale ? readCents(scan, money.next) : undefined
  if (!cents) return money
  const value = tidy(money.value.value + cents.value / 100)
  return { value: { ...money.value, value, readings: [value], step: 0.01 }, next: cents.next }
}

function readCents(scan: Scan, at: number): Read<number> | undefined {
  if (scan.word(at - 1) === '€' && /^\d\d$/.test(scan.attached(at)))
    return { value: Number(scan.word(at)), next: at + 1 }
  const centsAt = isWith(scan.following(at)) ? at + 1 : at
  const cents = scan.startsLine(centsAt) ? undefined : readAmount(scan, centsAt)
  const count = cents?.value.readings[0] ?? 0
  if (!cents || !Number.isInteger(count) || count < 1 || count > 99) return undefined
  const coin = readCoin(scan, cents.next)
  if (coin) return { value: count, next: coin.next }
  const followsName = scan.is(at - 1, 'word') && scan.word(at - 1).length > 3
  const endsClause = /^(?:[.,;!?]|per|pro|par|por|fur)?$/.test(scan.following(cents.next))
  return followsName && endsClause && count >= 10 ? { value: count, next: cents.next } : undefined
}
