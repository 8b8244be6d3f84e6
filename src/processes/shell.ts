import type { Host } from '../domain/host.ts'
import { code } from '../domain/text.ts'
import { childEnv } from './child-env.ts'
import { FaultError, formatDuration } from './fault-error.ts'
import { findProgram } from './find-program.ts'
import { OutputTail } from './output-tail.ts'
import { commandText, outputSettled, startProcess, type Command, type StartedProcess } from './start-process.ts'

export interface ShellOptions {
  cwd: string
  /** Default: 10 minutes. */
  timeoutMs?: number | undefined
  /** Added to the job's environment. */
  env?: Record<string, string>
  /** Takes over what the command left running, such as a database. Otherwise that is killed when the command ends. */
  keep?(started: StartedProcess): void
}

/** Starts a command whose printing is kept out of the log. */
export function startShell(command: Command, options: ShellOptions, host: Host): StartedProcess & { tail: OutputTail } {
  const { cwd } = options
  const env = childEnv(host, options.env)
  const found = Array.isArray(command) ? command.with(0, findProgram(command[0]!, cwd, env) ?? command[0]!) : command
  const started = startProcess(found, ['ignore', 'pipe', 'pipe'], { cwd, env, signal: host.signal })
  const tail = new OutputTail()
  for (const stream of [started.child.stdout, started.child.stderr])
    stream?.on('data', (chunk: Buffer) => tail.add(chunk))
  return { ...started, tail }
}

/** Runs a command to its end. If it fails, throws a `FaultError` whose detail is the end of what it printed. */
export async function runShell(command: Command, options: ShellOptions, host: Host): Promise<void> {
  const { timeoutMs = 600_000 } = options
  const started = startShell(command, options, host)
  let late = false
  const timer = setTimeout(() => {
    late = true
    started.kill()
  }, timeoutMs)
  const exit = await started.exited
  clearTimeout(timer)
  await outputSettled()
  if (exit.code === 0 && options.keep) options.keep(started)
  else await started.stop(0)
  host.signal.throwIfAborted()
  if (exit.code === 0) return
  const how = late ? `timed out after ${formatDuration(timeoutMs)}` : exit.how
  throw new FaultError(`${code(commandText(command))} ${how}.`, { detail: started.tail.text() })
}
