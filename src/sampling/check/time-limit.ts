import vm from 'node:vm'
import { LIMITS } from '../../domain/limits.ts'

/** Synchronous work that may be stopped halfway and begun again. */
export interface Task {
  run(): void
  /** Called instead, once `run` has had the whole limit to itself. */
  timedOut(): void
}

let guard: { script: vm.Script; context: vm.Context } | undefined

/** Whether the work ended in time. `node:vm` is used for its watchdog alone, which can stop even a pattern. */
function endsInTime(work: () => void, limitMs: number): boolean {
  guard ??= { script: new vm.Script('work()'), context: vm.createContext({}) }
  guard.context.work = work
  try {
    guard.script.runInContext(guard.context, { timeout: limitMs })
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false
    throw error
  } finally {
    guard.context.work = undefined
  }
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
    if (!endsInTime(runRest, limitMs) && next === first) tasks[next++]!.timedOut()
  }
}
