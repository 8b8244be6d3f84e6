import type { Span } from '../fact.ts'
import type { Language } from './language.ts'
import type { Token } from './tokenize.ts'

/** What a reader found, and the position of the token after it. */
export interface Read<Value> {
  value: Value
  next: number
}

/** A text as tokens, for readers that look at positions. A position outside the text holds nothing. */
export class Scan {
  readonly text: string
  readonly tokens: Token[]
  readonly language: Language

  constructor(text: string, tokens: Token[], language: Language) {
    this.text = text
    this.tokens = tokens
    this.language = language
  }

  word(at: number): string {
    return this.tokens[at]?.word ?? ''
  }

  written(at: number): string {
    return this.tokens[at]?.text ?? ''
  }

  is(at: number, type: Token['type']): boolean {
    return this.tokens[at]?.type === type
  }

  /** The token's word, if it continues the line. */
  following(at: number): string {
    return this.startsLine(at) ? '' : this.word(at)
  }

  /** The word before this token on its line. */
  preceding(at: number): string {
    return this.startsLine(at) ? '' : this.word(at - 1)
  }

  /** The token's word, if nothing separates it from the one before. */
  attached(at: number): string {
    return this.tokens[at]?.gap === 'none' ? this.word(at) : ''
  }

  startsLine(at: number): boolean {
    return this.tokens[at]?.gap === 'line'
  }

  isCapitalised(at: number): boolean {
    return /^\p{Lu}/u.test(this.written(at))
  }

  /** The token as a whole number of at most `width` digits. */
  integer(at: number, width: number): number | undefined {
    const token = this.tokens[at]
    return token?.type === 'digits' && token.text.length <= width && /^\d+$/.test(token.text)
      ? Number(token.text)
      : undefined
  }

  /** The position after the token if it is one of these words, or else its own. */
  skip(at: number, ...words: string[]): number {
    return words.includes(this.following(at)) ? at + 1 : at
  }

  /** Passes the hyphen of "30-day" and "twenty-one". */
  skipHyphen(at: number): number {
    return this.attached(at) === '-' && this.attached(at + 1) ? at + 1 : at
  }

  span(from: number, next: number): Span {
    const start = this.tokens[from]?.start ?? 0
    const end = this.tokens[next - 1]?.end ?? start
    return { start, end, text: this.text.slice(start, end) }
  }
}
