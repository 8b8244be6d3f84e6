import { LIMITS } from '../../domain/limits.ts'
import { CheckError } from '../../oracles/oracle.ts'

const LIMIT = `the limit of ${LIMITS.checkMs / 1000} s`
const REMEDY = 'Simplify its pattern or expression: nested repetition, as in `(a+)+`, is the usual cause.'

/** Counts the timeouts of one property, claim or metric, so that a job does not wait for it again and again. */
export class Patience {
  #attempts = 0
  #timeouts = 0

  /** Throws a `CheckError` once it has timed out often, or a few times and on many of its runs. */
  begin(): void {
    if (this.#timeouts >= 10 || (this.#timeouts >= 3 && this.#timeouts * 10 > this.#attempts)) {
      throw new CheckError(
        `The check was not made, because it ran past ${LIMIT} on ${this.#timeouts} earlier runs. ${REMEDY}`,
      )
    }
    this.#attempts++
  }

  timedOut(): CheckError {
    this.#timeouts++
    return new CheckError(`The check ran past ${LIMIT} and was stopped. ${REMEDY}`)
  }
}
