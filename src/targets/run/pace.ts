import { setTimeout as sleep } from 'node:timers/promises'
import type { TargetSpec } from '../../domain/target.ts'
import { Slots } from './slots.ts'

/** A function that waits until the next call may start. Calls are spaced evenly, so no window of a limiter sees a burst. */
export function pace({ calls, perMs }: NonNullable<TargetSpec['rateLimit']>, signal: AbortSignal): () => Promise<void> {
  const turns = new Slots(1)
  const gapMs = perMs / calls
  let nextAt = 0
  return () =>
    turns.use(async () => {
      while (performance.now() < nextAt) await sleep(nextAt - performance.now(), undefined, { signal })
      nextAt = performance.now() + gapMs
    })
}
