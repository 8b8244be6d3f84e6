import vm from 'node:vm'

/** Work that gets less than this share of the time is waiting for something, and is not just on a busy machine. */
const LEAST_SHARE = 1 / 100

let guard: { script: vm.Script; context: vm.Context } | undefined

/**
 * Whether the work ended within this much time on the processor. The watchdog knows only the clock, so work that it
 * stops before it has had its share, as on a busy runner, begins again with longer to run.
 */
export function endsInTime(work: () => void, limitMs: number): boolean {
  for (let clockMs = limitMs; ;) {
    const before = process.cpuUsage()
    if (endsByTheClock(work, clockMs)) return true
    const { user, system } = process.cpuUsage(before)
    const usedMs = (user + system) / 1000
    if (usedMs >= 0.9 * limitMs || clockMs * LEAST_SHARE >= limitMs) return false
    clockMs = Math.ceil(clockMs * Math.min(10, (1.25 * limitMs) / usedMs))
  }
}

/** `node:vm` is used for its watchdog alone, which can stop even a pattern. */
function endsByTheClock(work: () => void, timeout: number): boolean {
  guard ??= { script: new vm.Script('work()'), context: vm.createContext({}) }
  guard.context.work = work
  try {
    guard.script.runInContext(guard.context, { timeout })
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false
    throw error
  } finally {
    guard.context.work = undefined
  }
}
