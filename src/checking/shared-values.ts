/** The values that oracles keep for a whole job, such as compiled schemas and pools of processes. */
export class SharedValues {
  readonly #values = new Map<string, unknown>()

  readonly get = <Value>(key: string, create: () => Value): Value => {
    if (!this.#values.has(key)) this.#values.set(key, create())
    return this.#values.get(key) as Value
  }

  /** Closes each value that can be closed. One that never opened has been reported already. */
  async close(): Promise<void> {
    const values = [...this.#values.values()]
    this.#values.clear()
    await Promise.allSettled(
      values.map(async (value) => ((await value) as { close?(): unknown } | undefined)?.close?.()),
    )
  }
}
