import { spawnSync } from 'node:child_process'
import fs from 'node:fs'

function childrenOf(pid: number): number[] {
  try {
    return fs
      .readdirSync(`/proc/${pid}/task`)
      .flatMap((thread) => fs.readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').split(' '))
      .filter(Boolean)
      .map(Number)
  } catch {
    return []
  }
}

/** The processes below a live one, those in a group of their own included. Only Linux tells this cheaply. */
export function descendantsOf(pid: number): number[] {
  if (process.platform !== 'linux') return []
  return childrenOf(pid).flatMap((child) => [child, ...descendantsOf(child)])
}

/** The variable by which a process's offspring are known, even after they have left its tree and its group. */
export const MARK = 'PASSBAND_PROCESS'

/** On Linux: the processes, started since `pid`, that inherited this value of `MARK`. */
export function markedSince(pid: number, mark: string): number[] {
  if (process.platform !== 'linux') return []
  const read = (file: string): string => {
    try {
      return fs.readFileSync(`/proc/${file}`, 'latin1')
    } catch {
      return ''
    }
  }
  // Ids rise until they wrap around, and the last one given out tells whether they have.
  const latest = Number(read('loadavg').split(' ')[4])
  if (latest === pid) return []
  const least = latest > pid ? pid : 0
  const ids = fs.readdirSync('/proc').map(Number)
  return ids.filter((id) => id > least && id !== pid && read(`${id}/environ`).includes(`${MARK}=${mark}\0`))
}

/** On Linux: whether it is more than a zombie, which a container may never reap. */
export function isRunning(pid: number): boolean {
  try {
    return !/\) [ZX] /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

/** Whether there was a process to take the signal. A negative id names a group. */
export function signalProcess(id: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(id, signal)
  } catch {
    return false
  }
}

/** Kills a live process and all that it started. */
export function killTree(pid: number): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true })
    return
  }
  for (const id of [-pid, ...descendantsOf(pid)]) signalProcess(id, 'SIGKILL')
}
