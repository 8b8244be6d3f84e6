/** Lets a number of users in at once, and the others in the order of their coming. */
export class Slots {
  #free: number
  #next = 0
  #waiting: (() => void)[] = []

  constructor(count: number) {
    this.#free = count
  }

  async use<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.#free > 0) this.#free--
    else await new Promise<void>((resolve) => this.#waiting.push(resolve))
    try {
      return await work()
    } finally {
      this.#release()
    }
  }

  #release(): void {
    const admit = this.#waiting[this.#next++]
    if (admit) return admit()
    this.#free++
    this.#next = 0
    this.#waiting = []
  }
}
