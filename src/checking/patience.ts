import { LIMITS } from '../domain/limits.ts'
import { CheckError } from '../oracles/oracle.ts'

const LIMITED = {
  patterns: {
    ms: LIMITS.checkMs,
    remedy: 'Simplify its pattern or expression: nested repetition, as in `(a+)+`, is the usual cause.',
  },
  reading: { ms: 30_000, remedy: 'Give it less text to read, with `path` or `sources`.' },
}

/** Counts the timeouts of one property, claim or metric, so that a job does not wait for it again and again. */
export class Patience {
  #attempts = 0
  #timeouts = 0
  readonly limitMs: number
  readonly #limit: string
  readonly #remedy: string

  /** `reading` is for a check with no pattern or expression of the user's, which only a long text can slow. */
  constructor(work: keyof typeof LIMITED = 'patterns') {
    this.limitMs = LIMITED[work].ms
    this.#limit = `the limit of ${this.limitMs / 1000} s`
    this.#remedy = LIMITED[work].remedy
  }

  /** Throws a `CheckError` once it has timed out often, or a few times and on many of its runs. */
  begin(): void {
    if (this.#timeouts >= 10 || (this.#timeouts >= 3 && this.#timeouts * 10 > this.#attempts)) {
      throw new CheckError(
        `The check was not made, because it ran past ${this.#limit} on ${this.#timeouts} earlier runs. ${this.#remedy}`,
      )
    }
    this.#attempts++
  }

  timedOut(): CheckError {
    this.#timeouts++
    return new CheckError(`The check ran past ${this.#limit} and was stopped. ${this.#remedy}`)
  }
}
