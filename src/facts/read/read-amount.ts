import { tidy } from '../fact.ts'
import type { Read, Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'
import { currencyNames } from '../words/currencies.ts'
import { numberWord } from '../words/number-words.ts'
import { denominatorWord } from '../words/ordinal-words.ts'
import { isAnd, readCardinal, readMixedCardinal } from './read-cardinal.ts'
import { type Amount, readDigits } from './read-digits.ts'

const isDecimalWord = wordList('point komma virgule coma virgula punto ponto')

/** A number in digits or in words, with its fraction and its scale: "2.5 million", "two and a half", "half a dozen". */
export function readAmount(scan: Scan, at: number, isMoney = false): Read<Amount> | undefined {
  const base = pastBracket(scan, at, readDigits(scan, at)) ?? readWords(scan, at)
  const amount = base && withHalf(scan, withScale(scan, withHalf(scan, base), isMoney))
  const mixed = amount && amount.next > at + 1 ? readMixedCardinal(scan, at) : undefined
  return amount && mixed && mixed.next > amount.next ? { value: { readings: [mixed.value] }, next: mixed.next } : amount
}

/** Accounts put only the digits of a negative figure in brackets: "$(546) million", "(3.2)%". */
function pastBracket(scan: Scan, at: number, read: Read<Amount> | undefined): Read<Amount> | undefined {
  if (!read || scan.preceding(at) !== '(' || scan.attached(read.next) !== ')') return read
  const after = scan.following(read.next + 1)
  const goesOn = after === '%' || numberWord(after, scan.language)?.isScale || /^\p{Sc}$/u.test(scan.word(at - 2))
  return goesOn ? { ...read, next: read.next + 1 } : read
}

function spelt(value: number, next: number): Read<Amount> {
  return { value: { readings: [tidy(value)], spelt: true }, next }
}

function isArticle(scan: Scan, at: number): boolean {
  return scan.language === 'en' && (scan.word(at) === 'a' || scan.word(at) === 'an')
}

function readWords(scan: Scan, at: number): Read<Amount> | undefined {
  const fraction = readFraction(scan, at)
  if (fraction) return spelt(fraction.value, fraction.next)
  if (isArticle(scan, at)) {
    const rest = scan.startsLine(at + 1) ? undefined : readCardinal(scan, at + 1)
    if (!numberWord(scan.following(at + 1), 'en')?.isScale) return rest ? undefined : spelt(1, at + 1)
    return rest ? spelt(rest.value, rest.next) : spelt(1, at + 1)
  }
  const whole = readCardinal(scan, at)
  if (!whole) return undefined
  const decimals = readDecimals(scan, whole.next)
  if (decimals) return spelt(Number(`${whole.value}.${decimals.value}`), decimals.next)
  const scale = numberWord(scan.word(whole.next - 1), scan.language)
  const read = spelt(whole.value, whole.next)
  if (scale?.isScale && scale.value >= 1000) Object.assign(read.value, { scale: scale.value, step: scale.value })
  return read
}

/** "Two thirds", "a quarter", "half". */
function readFraction(scan: Scan, at: number): Read<number> | undefined {
  if (denominatorWord(scan.word(at)) === 2 && isHalf(scan, at)) return { value: 0.5, next: at + 1 }
  const above = isArticle(scan, at) ? 1 : numberWord(scan.word(at), scan.language)?.value
  if (above === undefined || above > 10) return undefined
  const belowAt = scan.skipHyphen(at + 1)
  const below = denominatorWord(scan.following(belowAt))
  if (!below || (below === 2 && !isHalf(scan, belowAt)) || (above >= below && below > 2)) return undefined
  return { value: above / below, next: belowAt + 1 }
}

function isHalf(scan: Scan, at: number): boolean {
  return !scan.word(at).startsWith('medi') || scan.language === 'es'
}

/** "Point zero five" and "coma veintidós", as the digits after the mark. */
function readDecimals(scan: Scan, at: number): Read<string> | undefined {
  if (scan.following(at) === 'con') return readSpokenCents(scan, at + 1)
  if (!isDecimalWord(scan.following(at))) return undefined
  let [digits, next] = ['', at + 1]
  while (digits.length < 10 && !scan.startsLine(next)) {
    const word = numberWord(scan.word(next), scan.language)
    if (!word || word.isScale) break
    const isBeforeScale = (numberWord(scan.following(next + 1), scan.language)?.value ?? 0) >= 1e6
    const group = isBeforeScale ? { value: word.value, next: next + 1 } : readCardinal(scan, next)
    if (!group || !Number.isInteger(group.value)) break
    digits += group.value
    next = group.next
  }
  return digits ? { value: digits, next } : undefined
}

/** "Siete con cincuenta", but not "dos con veinte asientos". */
function readSpokenCents(scan: Scan, at: number): Read<string> | undefined {
  const cents = readCardinal(scan, at)
  const isLast = cents && (!scan.is(cents.next, 'word') || currencyNames.at(scan, cents.next))
  return isLast && cents.value >= 10 && cents.value < 1000
    ? { value: String(cents.value), next: cents.next }
    : undefined
}

/** "And a half", "y medio", "et demie": the fraction that is added to what stands before. */
export function readAddedFraction(scan: Scan, at: number): Read<number> | undefined {
  const andAt = scan.skipHyphen(at)
  if (!isAnd(scan.following(andAt))) return undefined
  const fractionAt = scan.skipHyphen(andAt + 1)
  const isHalfAlone = denominatorWord(scan.following(fractionAt)) === 2
  return isHalfAlone ? { value: 0.5, next: fractionAt + 1 } : readFraction(scan, fractionAt)
}

function withHalf(scan: Scan, read: Read<Amount>): Read<Amount> {
  const added = readAddedFraction(scan, read.next)
  const [value] = read.value.readings
  if (!added || !Number.isInteger(value)) return read
  const readings: [number] = [tidy(value + added.value * (read.value.scale ?? 1))]
  return { value: { ...read.value, readings, step: undefined }, next: added.next }
}

function withScale(scan: Scan, read: Read<Amount>, isMoney: boolean): Read<Amount> {
  const { readings, step } = read.value
  const scale = readScale(scan, read, isMoney)
  if (!scale) return read
  // An English "1,577 billion" has no decimal comma, and must not pass for 1,577 million.
  const isSettled = scan.language === 'en' && /^(?:m|b|tr)illion$/.test(scan.word(scale.next - 1))
  const scaled = (isSettled ? readings.slice(0, 1) : readings).map((reading) =>
    tidy(reading * scale.value),
  ) as Amount['readings']
  const amount = { readings: scaled, spelt: read.value.spelt }
  if (scale.value < 1000) return { value: amount, next: scale.next }
  const lastPlace = step ?? (Number.isInteger(readings[0]) ? 1 : 0.001)
  return { value: { ...amount, scale: scale.value, step: tidy(lastPlace * scale.value) }, next: scale.next }
}

function readScale(scan: Scan, { value: amount, next }: Read<Amount>, isMoney: boolean): Read<number> | undefined {
  const letter = scaleLetter(scan, next, isMoney, amount.step !== undefined)
  if (letter) return { value: letter, next: next + 1 }
  let scale: Read<number> | undefined
  let at = scan.skipHyphen(next)
  if (amount.readings[0] < 1) at = scan.skip(scan.skip(at, 'of', 'de'), 'a')
  for (let last = amount.scale ?? 1; ; at++) {
    const word = numberWord(scan.following(at), scan.language)
    // After digits, a French "cents" is a coin.
    if (!word?.isScale || word.value <= last || scan.word(at).startsWith('cent')) return scale
    last = word.value
    scale = { value: (scale?.value ?? 1) * word.value, next: at + 1 }
  }
}

/** `10k` and `$5m`. Without a currency or decimals, `12B` is more likely a seat and `5m` a length. */
function scaleLetter(scan: Scan, at: number, isMoney: boolean, hasDecimals: boolean): number | undefined {
  if (scan.attached(at + 1) && (scan.is(at + 1, 'digits') || scan.word(at + 1) === "'")) return undefined
  const isPrice = isMoney || /^[€$£]$/.test(scan.attached(at + 1))
  const isLikely = isPrice || hasDecimals
  if (!(isLikely ? scan.following(at) : scan.attached(at))) return undefined
  const letters = scan.written(at)
  if (letters === 'k' || letters === 'K') return 1e3
  if (letters === 'M' || (isPrice && /^(?:m|MM|mm)$/.test(letters))) return 1e6
  if (letters === 'mil' && scan.language === 'en' && (isPrice || scan.attached(at))) return 1e6
  return letters === 'Md' || (isLikely && (letters === 'b' || letters === 'B')) ? 1e9 : undefined
}
