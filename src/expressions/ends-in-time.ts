import vm from 'node:vm'

let guard: { script: vm.Script; context: vm.Context } | undefined

/** Whether the work ended in time. `node:vm` is used for its watchdog alone, which can stop even a pattern. */
export function endsInTime(work: () => void, limitMs: number): boolean {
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
