const FEWEST_FAILURES = 8
const MOST_REFUSALS = 3
/** A server that answers 429 is alive, and most likely worth a wait. */
const THROTTLED_MS = 20_000
/** A limit that is counted by the minute has lifted after this. */
const PATIENCE_MS = 65_000
const PROBE_EVERY_MS = 30_000

/** `refused`: the key, the bill or the model's name is wrong. `throttled`: the service is alive, and asks for a wait. */
export type Failure = 'refused' | 'throttled' | 'unreachable'

/**
 * Bounds what a target or a model that is down for good costs a job. Once enough calls in a row have outlasted their
 * retries, calls get one attempt each. After a minute of that, or a few refusals, only a probe now and then is made.
 * One answer starts it all afresh.
 */
export class Breaker {
  readonly #failuresAllowed: number
  readonly #now: () => number
  #streak: { since: number; failures: number; refusals: number } | undefined
  #down: { message: string; hopelessAt: number; probeAt: number } | undefined

  constructor(concurrency: number, now = (): number => performance.now()) {
    this.#failuresAllowed = Math.max(FEWEST_FAILURES, 2 * concurrency)
    this.#now = now
  }

  /** Whether retries are suspended. */
  get isDown(): boolean {
    return this.#down !== undefined
  }

  /** The fault that began the outage, if a call is not worth making now. */
  hopeless(): string | undefined {
    const now = this.#now()
    if (!this.#down || now < this.#down.hopelessAt) return undefined
    if (now < this.#down.probeAt) return this.#down.message
    this.#down.probeAt = now + PROBE_EVERY_MS
    return undefined
  }

  answered(): void {
    this.#streak = this.#down = undefined
  }

  /** An attempt that will be retried counts only towards how long the failures have lasted. */
  failed(failure: Failure, message: string, { willRetry = false } = {}): void {
    const now = this.#now()
    const streak = (this.#streak ??= { since: now, failures: 0, refusals: 0 })
    if (!willRetry) streak.failures++
    if (failure === 'refused') streak.refusals++
    const lastedMs = now - streak.since
    const areEnough = streak.failures >= this.#failuresAllowed && (failure !== 'throttled' || lastedMs >= THROTTLED_MS)
    const downFrom = (hopelessAt: number) => ({ message, hopelessAt, probeAt: hopelessAt + PROBE_EVERY_MS })
    if (streak.refusals >= MOST_REFUSALS) this.#down = downFrom(now)
    else if (areEnough || lastedMs >= PATIENCE_MS) this.#down ??= downFrom(now + PATIENCE_MS)
  }
}
