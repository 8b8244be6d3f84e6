export interface Queued<Answer> {
  timeoutMs: number
  settle(answer: Answer): void
}

/** What a process has been asked and has not answered. It answers in order, so only the first one's time is running. */
export class CallQueue<Answer, Call extends Queued<Answer>> {
  readonly #calls: Call[] = []
  readonly #onTimeout: (call: Call) => void
  readonly #whenEmpty: (() => void)[] = []
  #timer: { handle: NodeJS.Timeout; ms: number } | undefined

  constructor(onTimeout: (call: Call) => void) {
    this.#onTimeout = onTimeout
  }

  get running(): Call | undefined {
    return this.#calls[0]
  }

  add(call: Call): void {
    if (this.#calls.push(call) === 1) this.#startClock(call)
  }

  /** Settles the running call, if there is one. */
  answer(answer: Answer): void {
    this.#calls.shift()?.settle(answer)
    if (this.running) return this.#startClock(this.running)
    for (const resolve of this.#whenEmpty.splice(0)) resolve()
  }

  empty(): Promise<void> {
    return this.running ? new Promise((resolve) => this.#whenEmpty.push(resolve)) : Promise.resolve()
  }

  /** One timer serves call after call, since making one costs as much as a quick call. */
  #startClock({ timeoutMs }: Call): void {
    if (this.#timer?.ms === timeoutMs) return void this.#timer.handle.refresh()
    clearTimeout(this.#timer?.handle)
    this.#timer = { handle: setTimeout(() => this.#expire(), timeoutMs).unref(), ms: timeoutMs }
  }

  /** If this process was busy, the reply may be waiting in the pipe: it is read before the verdict. */
  #expire(): void {
    const call = this.running
    if (call) setImmediate(() => this.running === call && this.#onTimeout(call))
  }
}
