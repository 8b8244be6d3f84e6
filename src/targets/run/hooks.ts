import type { Host } from '../../domain/host.ts'
import type { JsonObject } from '../../domain/json.ts'
import type { Notice } from '../../domain/notice.ts'
import { messageOf, UsageError } from '../../domain/problem.ts'
import type { Hook, TargetSpec } from '../../domain/target.ts'
import { FaultError } from '../../processes/fault-error.ts'
import { functionRef } from '../../processes/function-ref.ts'
import { runShell } from '../../processes/shell.ts'
import { workerOptions } from '../../processes/worker-options.ts'
import { loadedWorker, type Worker } from '../../processes/worker.ts'

export interface HookContext {
  /** Such as "The case's `setup`". */
  name: string
  dir: string
  host: Host
  /** What a function is given. A command gets `env` instead. */
  args: JsonObject[]
  env: Record<string, string>
  /** Lends its interpreter, and its worker if there is one. */
  target?: TargetSpec | undefined
  worker?: Worker | undefined
  /** Takes the function that stops what the hook left running. */
  keep(stop: () => Promise<void>): void
}

const STOP_GRACE_MS = 1000

async function callFunction(hook: Hook, context: HookContext): Promise<void> {
  const { dir, target, env } = context
  const language = hook.module ? 'module' : 'python'
  const ref = functionRef(hook.module ?? hook.python!, dir)
  // In the run's own process it can reach the application's state in memory.
  let worker = target?.kind === language && !hook.interpreter && context.worker?.alive ? context.worker : undefined
  if (worker) await worker.load(ref, hook.timeoutMs)
  else {
    const options = workerOptions(
      language,
      { dir, env, interpreter: hook.interpreter ?? target?.interpreter },
      context.host,
    )
    const own = await loadedWorker(options, ref, hook.timeoutMs)
    context.keep(() => own.close())
    worker = own
  }
  await worker.call(ref, context.args, hook.timeoutMs)
}

/** Throws a `FaultError` that names the hook. */
export async function runHook(hook: Hook, context: HookContext): Promise<void> {
  const { dir, env, host } = context
  try {
    if (!hook.command) return await callFunction(hook, context)
    const keep = (started: { stop(graceMs: number): Promise<void> }): void =>
      context.keep(() => started.stop(STOP_GRACE_MS))
    await runShell(hook.command, { cwd: dir, env, timeoutMs: hook.timeoutMs, keep }, host)
  } catch (error) {
    if (!(error instanceof FaultError || error instanceof UsageError)) throw error
    const detail = error instanceof FaultError ? error.fault.detail : undefined
    throw new FaultError(`${context.name} failed. ${error.message}`, { detail })
  }
}

/** A cancelled job has seven seconds in all. */
const CANCELLED_TEARDOWN_MS = 2500

/** Runs even in a cancelled job, though briefly. A failure changes no run, so it is only reported. */
export async function runTeardown(hook: Hook, context: HookContext): Promise<Notice | undefined> {
  const { host } = context
  const signal = host.signal.aborted ? AbortSignal.timeout(CANCELLED_TEARDOWN_MS) : host.signal
  try {
    await runHook(hook, { ...context, host: { ...host, signal } })
    return undefined
  } catch (error) {
    const detail = error instanceof FaultError ? error.fault.detail : undefined
    return {
      kind: 'teardown_failed',
      message: messageOf(error),
      remedy: 'Later runs may have met what it left.',
      detail,
    }
  }
}
