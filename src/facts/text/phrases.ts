import { lazy } from '../../domain/lazy.ts'
import type { Read, Scan } from './scan.ts'
import { tokenize } from './tokenize.ts'

interface Phrase<Value> {
  words: string[]
  value: Value
}

export interface Phrases<Value> {
  mayStartWith(word: string): boolean
  /** The longest phrase that starts at this token. */
  at(scan: Scan, at: number): Read<Value> | undefined
  /** The value of the longest phrase that ends just before this token. */
  before(scan: Scan, at: number): Value | undefined
}

/** A table of phrases. Each entry is a value and its spellings, with commas between them. */
export function phrases<Value>(entries: () => [Value, string][]): Phrases<Value> {
  const all = lazy(() =>
    entries()
      .flatMap(([value, spellings]) => spellings.split(',').map((spelling) => phraseOf(spelling, value)))
      .toSorted((a, b) => b.words.length - a.words.length),
  )
  const byFirstWord = lazy(() => indexBy(all(), 0))
  const byLastWord = lazy(() => indexBy(all(), -1))
  return {
    mayStartWith: (word) => byFirstWord().has(word),
    at(scan, at) {
      const candidates = byFirstWord().get(scan.word(at))
      if (!candidates) return undefined
      for (const { words, value } of candidates)
        if (standsAt(scan, at, words)) return { value, next: at + words.length }
      return undefined
    },
    before(scan, at) {
      return byLastWord()
        .get(scan.preceding(at))
        ?.find(({ words }) => standsAt(scan, at - words.length, words))?.value
    },
  }
}

function phraseOf<Value>(spelling: string, value: Value): Phrase<Value> {
  return { words: tokenize(spelling).map(({ word }) => word), value }
}

function indexBy<Value>(all: Phrase<Value>[], position: number): Map<string, Phrase<Value>[]> {
  const index = new Map<string, Phrase<Value>[]>()
  for (const phrase of all) {
    const word = phrase.words.at(position)
    if (word) index.set(word, [...(index.get(word) ?? []), phrase])
  }
  return index
}

function standsAt(scan: Scan, at: number, words: string[]): boolean {
  for (let offset = 1; offset < words.length; offset++) if (words[offset] !== scan.following(at + offset)) return false
  return words[0] === scan.word(at)
}
