const KEPT_BYTES = 4096

/** A process that prints more than this for one call is stopped. */
export const FLOOD_BYTES = 64 * 2 ** 20
export const FLOODED = `Printed more than the limit of ${FLOOD_BYTES / 2 ** 20} MiB, and was stopped.`

/** The end of what a process printed, and a count of all of it. */
export class OutputTail {
  bytes = 0
  #kept: Buffer = Buffer.alloc(0)

  add(chunk: Buffer): void {
    this.bytes += chunk.length
    this.#kept = Buffer.concat([this.#kept, chunk.subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES)
  }

  clear(): void {
    if (this.bytes === 0) return
    this.bytes = 0
    this.#kept = this.#kept.subarray(0, 0)
  }

  text(): string {
    const text = this.#kept.toString().trimEnd()
    // The word at the cut is dropped, since half a secret would not be recognised and masked.
    return this.bytes > KEPT_BYTES ? text.replace(/^\S*/, '…') : text
  }
}
