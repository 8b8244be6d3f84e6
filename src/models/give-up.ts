/** A limit that is counted by the minute has lifted after this. */
const PATIENCE_MS = 65_000
const PROBE_EVERY_MS = 30_000
const MOST_REFUSALS = 3
const MOST_FAILURES = 24

/** `refused`: the key, the bill or the model's name is wrong. `throttled`: the endpoint is alive, and asks for a wait. */
export type Failure = 'refused' | 'throttled' | 'unreachable'

/**
 * Bounds what a model that is down for good costs a job. It is given up quickly if it refuses the key or has never
 * answered, and otherwise after a minute of failures. A probe now and then lets it come back.
 */
export class GiveUp {
  readonly #now: () => number
  #hasAnswered = false
  #failures = 0
  #refusals = 0
  #firstFailureAt = 0
  #down: { message: string; probeAt: number } | undefined

  constructor(now = (): number => performance.now()) {
    this.#now = now
  }

  /** The last fault, if an attempt is not worth making now. */
  reason(): string | undefined {
    if (!this.#down) return undefined
    if (this.#now() < this.#down.probeAt) return this.#down.message
    this.#down.probeAt = this.#now() + PROBE_EVERY_MS
    return undefined
  }

  answered(): void {
    this.#hasAnswered = true
    this.#failures = 0
    this.#refusals = 0
    this.#down = undefined
  }

  /** `isLast` says that the call has no attempt left. */
  failed(failure: Failure, message: string, { isLast }: { isLast: boolean }): void {
    if (this.#failures++ === 0) this.#firstFailureAt = this.#now()
    if (failure === 'refused') this.#refusals++
    const neverAnswered = !this.#hasAnswered && failure === 'unreachable' && isLast && this.#failures >= MOST_FAILURES
    const outlasted = this.#now() - this.#firstFailureAt >= PATIENCE_MS && this.#failures >= MOST_REFUSALS
    if (this.#refusals >= MOST_REFUSALS || neverAnswered || outlasted) {
      this.#down = { message, probeAt: this.#now() + PROBE_EVERY_MS }
    }
  }
}
