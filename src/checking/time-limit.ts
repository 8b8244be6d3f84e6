import { LIMITS } from '../domain/limits.ts'
import { endsInTime } from '../domain/ends-in-time.ts'

/** Synchronous work that may be stopped halfway and begun again. */
export interface Task {
  run(): void
  /** A longer limit, which it is given once it has overrun the usual one. */
  readonly limitMs?: number
  /** Called instead, once `run` has had the whole limit to itself. */
  timedOut(): void
}

/**
 * Runs the tasks in order under one limit, since a limit for each would cost more than the tasks. The task that the
 * limit interrupts begins again with a fresh one, so only a task that is slow by itself times out.
 */
export function runLimited(tasks: readonly Task[], limitMs: number = LIMITS.checkMs): void {
  let next = 0
  function runRest(): void {
    for (; next < tasks.length; next++) tasks[next]!.run()
  }
  while (next < tasks.length) {
    const first = next
    if (endsInTime(runRest, limitMs) || next > first) continue
    const task = tasks[next++]!
    const { limitMs: ownMs = 0 } = task
    if (ownMs <= limitMs || !endsInTime(() => task.run(), ownMs)) task.timedOut()
  }
}
