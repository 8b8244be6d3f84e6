import { setTimeout as sleep } from 'node:timers/promises'
import pRetry from 'p-retry'

/** Thrown by an attempt that should be made again, after this wait. */
export class TryAgain extends Error {
  readonly waitMs: number

  constructor(waitMs = 0) {
    super('Trying again.')
    this.waitMs = waitMs
  }
}

/** Makes attempts, numbered from 1, until one ends in anything but `TryAgain`. An attempt knows when to give up. */
export function retrying<Value>(attempt: (number: number) => Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: 0,
    signal,
    shouldRetry: ({ error }) => error instanceof TryAgain && sleep(error.waitMs, true, { signal }),
  })
}
