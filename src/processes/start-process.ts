import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { code } from '../domain/text.ts'
import { descendantsOf, isRunning, killTree, MARK, markedSince, signalProcess } from './process-tree.ts'
import { watchGroup } from './watchdog.ts'

/** A line for the shell, or a program with its arguments. */
export type Command = string | string[]

export interface ProcessOptions {
  cwd: string
  env: Record<string, string>
  signal: AbortSignal
}

export interface Exit {
  /** `null` if a signal ended it, or it never started. */
  code: number | null
  /** Such as "exited with code 1". */
  how: string
}

export interface StartedProcess {
  child: ChildProcess
  exited: Promise<Exit>
  /** The processes that it has started and that still run. Only Linux tells them. */
  offspring(): number[]
  /**
   * Kills it and all that it started. Must be called even after it has exited. Tells whether it had left any behind.
   * A daemon that is spared lives until the signal aborts.
   */
  kill(how?: { spareDaemons: boolean }): boolean
  /** Asks it to end, by SIGTERM unless `ask` is given, and kills what is left after `graceMs`. */
  stop(graceMs: number, ask?: () => void): Promise<void>
}

const POLL_MS = 20
const WINDOWS = process.platform === 'win32'
const killersBySignal = new WeakMap<AbortSignal, Set<() => void>>()

/** One listener serves all of a job's processes, since Node warns of a leak at the eleventh. */
function killersOf(signal: AbortSignal): Set<() => void> {
  const known = killersBySignal.get(signal)
  if (known) return known
  const killers = new Set<() => void>()
  killersBySignal.set(signal, killers)
  signal.addEventListener('abort', () => killers.forEach((kill) => kill()), { once: true })
  return killers
}

export function commandText(command: Command): string {
  return [command].flat().join(' ')
}

function spawnCommand(command: Command, stdio: StdioOptions, { cwd, env }: ProcessOptions): ChildProcess {
  const options = { cwd, env, stdio, detached: !WINDOWS, windowsHide: true }
  if (typeof command === 'string') return spawn(command, { ...options, shell: true })
  const [program = '', ...args] = command
  // Only the shell can start a batch file, which is what npm and npx are on Windows.
  if (WINDOWS && /\.(cmd|bat)$/i.test(program)) {
    return spawn(command.map((word) => `"${word.replaceAll('"', '""')}"`).join(' '), { ...options, shell: true })
  }
  return spawn(program, args, options)
}

/** Starts a process in a group of its own, which dies when the job is cancelled or this process ends. */
export function startProcess(command: Command, stdio: StdioOptions, options: ProcessOptions): StartedProcess {
  options.signal.throwIfAborted()
  const mark = randomUUID()
  const child = spawnCommand(command, stdio, { ...options, env: { ...options.env, [MARK]: mark } })
  const { pid } = child
  const killers = killersOf(options.signal)
  const unwatch = pid === undefined ? undefined : watchGroup(pid)
  const isLive = (): boolean => child.exitCode === null && child.signalCode === null
  for (const stream of child.stdio ?? []) stream?.on('error', () => {})

  const exited = new Promise<Exit>((resolve) => {
    child.on('error', (error) => resolve({ code: null, how: `could not be started (${code(error.message)})` }))
    child.on('exit', (status, signal) => {
      resolve({ code: status, how: signal ? `was ended by ${signal}` : `exited with code ${status}` })
    })
  })

  function offspring(): number[] {
    return pid === undefined ? [] : [...new Set([...(isLive() ? descendantsOf(pid) : []), ...markedSince(pid, mark)])]
  }

  function kill({ spareDaemons = false } = {}): boolean {
    if (!killers.delete(kill) || pid === undefined) return false
    const live = isLive()
    if (live) killTree(pid)
    const hadGroup = !WINDOWS && signalProcess(-pid, 'SIGKILL')
    const killDaemons = (): boolean => markedSince(pid, mark).filter((id) => signalProcess(id, 'SIGKILL')).length > 0
    const hadDaemons = spareDaemons ? markedSince(pid, mark).length > 0 : killDaemons()
    if (spareDaemons && hadDaemons) killers.add(killDaemons)
    unwatch?.()
    return !live && (hadGroup || hadDaemons)
  }

  async function stop(graceMs: number, ask?: () => void): Promise<void> {
    if (pid !== undefined && killers.has(kill) && isLive() && !WINDOWS) {
      // Those with an environment of their own can be found only while their parent lives.
      const descendants = descendantsOf(pid)
      const timer = setTimeout(kill, graceMs)
      if (ask) ask()
      else signalProcess(-pid, 'SIGTERM')
      await exited
      // A shell ends at once, while the server that it started is still shutting down.
      while (!ask && killers.has(kill) && descendants.some(isRunning)) await sleep(POLL_MS)
      clearTimeout(timer)
      for (const descendant of descendants) signalProcess(descendant, 'SIGKILL')
    }
    kill()
    await exited
    for (const stream of child.stdio ?? []) stream?.destroy()
  }

  killers.add(kill)
  return { child, exited, offspring, kill, stop }
}

/** Lets what a process has already printed arrive, which may be a turn of the event loop behind other news of it. */
export function outputSettled(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)))
}
