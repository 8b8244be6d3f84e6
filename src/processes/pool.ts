import { availableParallelism } from 'node:os'

export interface Member {
  readonly alive: boolean
  close(): Promise<void>
}

interface Waiter<M> {
  resolve(member: M): void
  reject(error: unknown): void
}

/** Work that typically lasts longer than this is worth a process for each. */
const SLOW_MS = 20
/** Work that waits this long with nothing finishing does not wait for a measurement. */
const STALL_MS = 100
const SAMPLES = 5
/**
 * Processes that start together share the cores, and none is ready until all are. So they start a few at a time, and
 * one that takes longer than this to load no longer holds the next one back.
 */
const HEAD_START_MS = 150

/** Lends processes, each to one user at a time. It starts with one, and grows to `size` if the work is slow. */
export class WorkerPool<M extends Member> {
  /** Why it stopped growing: a further process failed to start while others were running. */
  growthError: unknown
  readonly #create: () => Promise<M>
  readonly #members = new Set<M>()
  readonly #idle: M[] = []
  readonly #lentAt = new Map<M, number>()
  readonly #waiters: Waiter<M>[] = []
  readonly #starting = new Set<Promise<void>>()
  readonly #closing = new Set<Promise<void>>()
  readonly #durations: number[] = []
  #size: number
  #allowed = 1
  #freeCores = availableParallelism()
  #stall: NodeJS.Timeout | undefined
  #closed = false

  constructor(size: number, create: () => Promise<M>) {
    this.#size = size
    this.#create = create
  }

  get members(): M[] {
    return [...this.#members]
  }

  /** Starts the first process, so that its problems are known before any work. */
  async start(): Promise<void> {
    this.#add(await this.#create())
  }

  acquire(): Promise<M> {
    return new Promise((resolve, reject) => {
      this.#waiters.push({ resolve, reject })
      this.#dispatch()
    })
  }

  release(member: M): void {
    this.#measure(performance.now() - this.#lentAt.get(member)!)
    this.#lentAt.delete(member)
    this.#idle.push(member)
    this.#stall?.refresh()
    this.#dispatch()
  }

  async close(): Promise<void> {
    this.#closed = true
    this.#dispatch()
    for (const member of this.#members) this.#retire(member)
    await Promise.all(this.#starting)
    await Promise.all(this.#closing)
  }

  #add(member: M): void {
    if (this.#closed) return this.#retire(member)
    this.#members.add(member)
    this.#idle.push(member)
  }

  #retire(member: M): void {
    this.#members.delete(member)
    const closing = member.close().finally(() => this.#closing.delete(closing))
    this.#closing.add(closing)
  }

  #measure(ms: number): void {
    if (this.#durations.push(ms) > SAMPLES) this.#durations.shift()
    const slow = this.#durations.filter((duration) => duration > SLOW_MS).length
    if (slow >= 2 && slow > this.#durations.length / 2) this.#allowed = this.#size
  }

  #dispatch(): void {
    if (this.#closed) for (const waiter of this.#waiters.splice(0)) waiter.reject(new Error('The job ended.'))
    while (this.#waiters.length > 0 && this.#idle.length > 0) {
      const member = this.#idle.pop()!
      if (member.alive) this.#lend(member)
      else this.#retire(member)
    }
    const room = Math.min(this.#allowed, this.#size) - this.#members.size
    while (this.#freeCores > 0 && this.#starting.size < Math.min(room, this.#waiters.length)) this.#grow()

    if (this.#waiters.length > 0 && this.#lentAt.size > 0 && this.#allowed < this.#size) {
      this.#stall ??= setTimeout(() => this.#stalled(), STALL_MS)
    } else {
      clearTimeout(this.#stall)
      this.#stall = undefined
    }
  }

  #lend(member: M): void {
    this.#lentAt.set(member, performance.now())
    this.#waiters.shift()!.resolve(member)
  }

  #stalled(): void {
    const stall = this.#stall
    const lastLent = Math.max(...this.#lentAt.values())
    // If this process was the busy one, the replies that are waiting are read first.
    setImmediate(() => {
      if (this.#stall !== stall || Math.max(...this.#lentAt.values()) !== lastLent) return
      this.#stall = undefined
      // One slow run among fast ones needs only a way round it.
      if (this.#durations.length < SAMPLES) this.#allowed = this.#size
      else if (this.#starting.size === 0) this.#allowed += 1
      this.#dispatch()
    })
  }

  #grow(): void {
    const starting: Promise<void> = this.#create()
      .then(
        (member) => this.#add(member),
        (error: unknown) => this.#failedToStart(error),
      )
      .then(() => {
        this.#starting.delete(starting)
        this.#dispatch()
      })
    this.#starting.add(starting)
    void this.#holdCore(starting)
  }

  async #holdCore(starting: Promise<void>): Promise<void> {
    this.#freeCores--
    await Promise.race([starting, new Promise((resolve) => setTimeout(resolve, HEAD_START_MS).unref())])
    this.#freeCores++
    this.#dispatch()
  }

  #failedToStart(error: unknown): void {
    if (this.#members.size === 0) return this.#waiters.shift()?.reject(error)
    // An application that takes a port or a lock as it loads can run only once.
    this.growthError ??= error
    this.#size = Math.max(1, this.#members.size + this.#starting.size - 1)
  }
}
