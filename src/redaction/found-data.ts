import type { PersonalData, PiiKind } from '../facts/personal-data.ts'
import { maskOf } from '../facts/personal/masks.ts'
import { replaceParts, type Replacement } from './map-texts.ts'

/** An escape that separates words, or else a word: a run of digits, of plain letters, or one other letter. */
const TOKEN = /\\[nrt]|%(?:2[0789Bb]|40)|&#?\w{2,6};|(\\u[\da-fA-F]{4}|\d+|[A-Za-z]+|[\p{L}\p{N}])/gu
/** What may stand between the words of one value. Commas and quotes part the values of a list. */
const GAP = /^(?:[\s\p{Pd}.()/+@_'%]|%[\dA-Fa-f]{2}|&#?\w+;|\\u[\da-fA-F]{4}){0,3}$/u
const HEAD = 3

interface Word {
  text: string
  start: number
  end: number
}

/**
 * The personal data that checks have found. A value is known by its letters and digits, so it is masked however it is
 * grouped, capitalised or escaped, and in a time that does not grow with the number of values.
 */
export class FoundData {
  readonly #kinds = new Map<string, PiiKind>()
  /** The length of the longest value that starts with these characters. */
  readonly #longest = new Map<string, number>()

  get size(): number {
    return this.#kinds.size
  }

  add({ kind, text }: Pick<PersonalData, 'kind' | 'text'>): void {
    const value = wordsOf(text)
      .map((word) => word.text)
      .join('')
    const head = value.slice(0, HEAD)
    this.#kinds.set(value, kind)
    this.#longest.set(head, Math.max(this.#longest.get(head) ?? 0, value.length))
  }

  readonly mask = (text: string): string => {
    if (this.#kinds.size === 0) return text
    const words = wordsOf(text)
    const parts: Replacement[] = []
    for (const [first, { start }] of words.entries()) {
      let value = ''
      for (let at = first; at < words.length; at++) {
        const word = words[at]!
        if (at > first && !GAP.test(text.slice(words[at - 1]!.end, word.start))) break
        value += word.text
        if (value.length < HEAD) continue
        if (value.length > (this.#longest.get(value.slice(0, HEAD)) ?? 0)) break
        const kind = this.#kinds.get(value)
        if (kind) parts.push([start, word.end, maskOf(kind)])
      }
    }
    return parts.length > 0 ? replaceParts(text, parts) : text
  }
}

function wordsOf(text: string): Word[] {
  const words: Word[] = []
  for (const { 1: written, index: start } of text.matchAll(TOKEN)) {
    if (written === undefined) continue
    const word = written.startsWith('\\') ? String.fromCharCode(Number.parseInt(written.slice(2), 16)) : written
    if (/[\p{L}\p{N}]/u.test(word)) words.push({ text: word.toLowerCase(), start, end: start + written.length })
  }
  return words
}
