import { type Json } from '../../domain/json.ts'
import { nearest } from '../../domain/nearest.ts'
import { findIdentifiers, identifierKey } from '../find-labels.ts'
import { fold } from '../text/tokenize.ts'
import { textsIn } from '../texts-in.ts'

const MOST_COMPARED = 5000

const wordsOf = (text: string): string[] => text.match(/\p{L}[\p{L}\p{M}]{0,99}/gu) ?? []
const stemOf = (word: string): string => fold(word).replace(/s$/, '')

/** The words and identifiers of the sources, each under its normal form. */
export class LabelIndex {
  readonly #words = new Map<string, string>()
  readonly #identifiers = new Map<string, string>()

  constructor(sources: Json) {
    const text = textsIn(sources, true).join('\n')
    for (const word of wordsOf(text)) this.#words.set(stemOf(word), word)
    for (const { text: identifier } of findIdentifiers(text)) {
      this.#identifiers.set(identifierKey(identifier), identifier)
      // A link supports the codes in it, and its own address without the query.
      const inner = identifier.includes('/') ? [identifier.split(/[?#]/, 1), identifier.split(/[/?#=&]/)].flat() : []
      for (const part of inner) this.#identifiers.set(identifierKey(part), part)
    }
  }

  /** The first word of the name that no source has. */
  unknownWordOf(name: string): string | undefined {
    return wordsOf(name).find((word) => !this.#words.has(stemOf(word)))
  }

  hasIdentifier(identifier: string): boolean {
    return this.#identifiers.has(identifierKey(identifier))
  }

  nearestWord(word: string): string | undefined {
    return nearest(word, [...this.#words.values()].filter((known) => /^\p{Lu}/u.test(known)).slice(0, MOST_COMPARED))
  }

  nearestIdentifier(identifier: string): string | undefined {
    return nearest(identifier, [...this.#identifiers.values()].slice(0, MOST_COMPARED))
  }
}
