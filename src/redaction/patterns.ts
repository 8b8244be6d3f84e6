import { endsInTime } from '../domain/ends-in-time.ts'
import { hashOf } from '../domain/hash.ts'
import { LIMITS } from '../domain/limits.ts'
import type { Notice } from '../domain/notice.ts'
import { code } from '../domain/text.ts'

const WITHHELD = /^\[withheld \w+: a pattern of `redact` was too slow\]$/
/** From then on, a text as long as one of these is not tried. */
const MOST_TIMEOUTS = 3

/** The suite's `redact.patterns`, under the time limit of checks. A text on which one overruns is withheld whole. */
export class Patterns {
  readonly #patterns: RegExp[]
  readonly #slow = new Set<string>()
  readonly #slowLengths: number[] = []
  #isLimited = false

  constructor(sources: string[]) {
    this.#patterns = sources.map((source) => new RegExp(source, 'g'))
  }

  replace(text: string, replace: (found: string) => string): string {
    if (this.#patterns.length === 0 || WITHHELD.test(text)) return text
    if (this.#slowLengths.length >= MOST_TIMEOUTS && text.length >= Math.min(...this.#slowLengths))
      return withheld(text)
    let current = text
    for (const pattern of this.#patterns) {
      const apply = (): void => void (current = current.replace(pattern, (found) => replace(found)))
      if (this.#isLimited) apply()
      else if (!endsInTime(apply, LIMITS.checkMs)) {
        this.#slow.add(pattern.source)
        this.#slowLengths.push(text.length)
        return withheld(text)
      }
    }
    return current
  }

  /** Setting a limit costs more than a pattern does, so work on many texts is first tried under a single one. */
  together<Value>(work: () => Value): Value {
    if (this.#patterns.length === 0 || this.#isLimited) return work()
    let done: { value: Value } | undefined
    this.#isLimited = true
    try {
      endsInTime(() => (done = { value: work() }), LIMITS.checkMs)
    } finally {
      this.#isLimited = false
    }
    return done ? done.value : work()
  }

  warnings(): Notice[] {
    return [...this.#slow].map((source) => ({
      kind: 'redact_pattern_slow',
      message: `The pattern ${code(source)} of \`redact\` took over ${LIMITS.checkMs / 1000} s, so texts that it had not searched are withheld.`,
      remedy: 'Remove a repetition inside a repetition, such as `(\\w+\\s?)+`.',
    }))
  }
}

/** With a digest, since texts are compared after they are redacted. */
function withheld(text: string): string {
  return `[withheld ${hashOf(text).slice(0, 8)}: a pattern of \`redact\` was too slow]`
}
