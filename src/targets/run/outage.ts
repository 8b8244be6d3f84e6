import type { Notice } from '../../domain/notice.ts'
import type { Fault } from '../../domain/run.ts'
import { NO_QUOTA } from '../../models/transient.ts'
import { formatDuration } from '../../processes/fault-error.ts'

const MIN_FAILED_RUNS = 8
/** A server that answers 429 is alive, and most likely worth a wait. */
const THROTTLED_MS = 20_000
/** A limit that is counted by the minute has lifted after this. */
const PATIENCE_MS = 65_000

/**
 * Bounds what a target that is down for good costs a job. Once enough runs in a row have outlasted their retries, runs
 * get one attempt each; after a minute of that, none. One answer from the target starts it all afresh.
 */
export class Outage {
  /** Set if retries were ever given up. */
  notice: Notice | undefined
  readonly #failuresAllowed: number
  readonly #now: () => number
  #noQuota: Fault | undefined
  #failures = 0
  #firstFailureAt = 0
  #down: { since: number; fault: Fault } | undefined

  constructor(concurrency: number, now = (): number => performance.now()) {
    this.#failuresAllowed = Math.max(MIN_FAILED_RUNS, 2 * concurrency)
    this.#now = now
  }

  get isDown(): boolean {
    return this.#down !== undefined
  }

  /** The fault of a run that is no longer worth attempting. */
  hopeless(): Fault | undefined {
    if (this.#noQuota) return this.#noQuota
    if (!this.#down || this.#now() - this.#down.since < PATIENCE_MS) return undefined
    const { fault } = this.#down
    return {
      ...fault,
      message: `Not tried, since every run had failed for over ${formatDuration(PATIENCE_MS)}: ${fault.message}`,
    }
  }

  /** A fault as it stands. An account that has run out of quota fails every further run, so none is tried. */
  judge(fault: Fault): Fault {
    if (!`${fault.message}${fault.detail}`.includes(NO_QUOTA)) return fault
    const message = `The provider's account has run out of quota (${NO_QUOTA}), so the job stopped. Add credit, or raise its limit.`
    return (this.#noQuota ??= { kind: 'unavailable', message, detail: fault.message })
  }

  /** Takes the end of a run. */
  record(fault: Fault | undefined, status?: number): void {
    if (fault?.kind !== 'transient') {
      this.#failures = 0
      this.#down = undefined
      return
    }
    if (this.#failures++ === 0) this.#firstFailureAt = this.#now()
    const failingMs = this.#now() - this.#firstFailureAt
    const isLongEnough = status !== 429 || failingMs >= THROTTLED_MS
    if (!(this.#failures >= this.#failuresAllowed && isLongEnough) && failingMs < PATIENCE_MS) return
    this.#down ??= { since: this.#now(), fault }
    this.notice ??= {
      kind: 'target_down',
      message: `The target seems to be down: ${this.#failures} runs in a row failed, so retries were suspended.`,
      remedy: 'Check the service that the error names, and run the job again. For a 429, set `rate_limit`.',
      detail: fault.message,
    }
  }
}
