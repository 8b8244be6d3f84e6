import type { Read, Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'
import { type NumberWord, numberWord } from '../words/number-words.ts'

export const isAnd = wordList('and und et y e')

/** "Mil euros" is a thousand euros, but "millions of users" is no number. */
const standsAlone = wordList('hundred thousand hundert tausend cent mille mil')

const MOST_WORDS = 40

/** A whole number in words, in any of the languages: terms add up, and a scale multiplies the smaller terms before it. */
export function readCardinal(scan: Scan, at: number): Read<number> | undefined {
  const first = numberWord(scan.word(at), scan.language)
  if (!first || (first.isScale && !standsAlone(scan.word(at)))) return undefined
  return readTerms(scan, at, first.value, false)
}

/** Digits among the words: "2 millones 500 mil", "3 hundred and 21". */
export function readMixedCardinal(scan: Scan, at: number): Read<number> | undefined {
  const first = scan.integer(at, 3)
  return first && isScaleAt(scan, at + 1) ? readTerms(scan, at, first, true) : undefined
}

function isScaleAt(scan: Scan, at: number): boolean {
  return numberWord(scan.following(at), scan.language)?.isScale === true
}

/** "2 million and 30 days" are two numbers, so after a large scale, digits need a scale of their own. */
function digitsTerm(scan: Scan, at: number, room: number): NumberWord | undefined {
  const value = scan.startsLine(at) ? undefined : scan.integer(at, 3)
  const isTerm = isScaleAt(scan, at + 1) || (room === 100 && isAnd(scan.word(at - 1)))
  return value && isTerm ? { value, isScale: false } : undefined
}

function readTerms(scan: Scan, at: number, first: number, takesDigits: boolean): Read<number> {
  const terms = [first]
  let next = at + 1
  let room = roomAfter(first, scan.word(at))
  // "One hundred and two hundred" turns out to be two numbers only at its last word.
  let beforeLastTerm: Read<number> | undefined
  while (next - at < MOST_WORDS) {
    const wordAt = afterJoiner(scan, next, room)
    const word =
      numberWord(scan.following(wordAt), scan.language) ?? (takesDigits ? digitsTerm(scan, wordAt, room) : undefined)
    if (!word) break
    if (word.isScale) {
      if (isAnd(scan.word(wordAt - 1))) break
      if (!multiply(terms, word.value)) return beforeLastTerm ?? { value: sum(terms), next }
      room = word.value
    } else if (scan.word(next - 1) === 'quatre' && word.value === 20) {
      terms.splice(-1, 1, 80)
      room = 20
    } else if (word.value > 0 && word.value < room) {
      if (room >= 100) beforeLastTerm = { value: sum(terms), next }
      terms.push(word.value)
      room = roomAfter(word.value, scan.word(wordAt))
    } else break
    next = wordAt + 1
  }
  return { value: sum(terms), next }
}

/** The next term must be smaller than this: "twenty" leaves room for "one", and "soixante" for "douze". */
function roomAfter(value: number, word: string): number {
  if (word === 'soixante') return 20
  if (value === 10) return word === 'dix' ? 10 : 0
  return value === 0 ? 0 : ([1000, 100, 10].find((place) => value % place === 0) ?? 0)
}

function afterJoiner(scan: Scan, at: number, room: number): number {
  const wordAt = scan.skipHyphen(at)
  const joiner = scan.following(wordAt)
  const joins = joiner === 'and' || joiner === 'und' ? room >= 100 : isAnd(joiner)
  return joins ? scan.skipHyphen(wordAt + 1) : wordAt
}

function multiply(terms: number[], scale: number): boolean {
  const limit = Math.max(scale, 100)
  const kept = terms.filter((term) => term >= limit)
  const times = sum(terms) - sum(kept)
  const hasScaleAlready = kept.some((term) => term % (limit * 10) !== 0)
  if (times === 0 || hasScaleAlready) return false
  terms.splice(0, terms.length, ...kept, times * scale)
  return true
}

function sum(terms: number[]): number {
  return terms.reduce((total, term) => total + term, 0)
}
