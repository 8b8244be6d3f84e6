import fs from 'node:fs'
import type { Host } from '../domain/host.ts'
import type { Json } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { FaultError } from './fault-error.ts'
import { functionRef } from './function-ref.ts'
import { WorkerPool } from './pool.ts'
import { workerOptions, type WorkerSettings } from './worker-options.ts'
import { loadedWorker } from './worker.ts'

export interface FunctionSettings extends WorkerSettings {
  timeoutMs: number
  /** The most processes that run it at once. Default: 4. */
  concurrency?: number
}

export interface UserFunction {
  /** Gives `null` if the function returns nothing. Throws a `FaultError` if it throws, hangs or exits. */
  call(args: Json[]): Promise<Json>
  close(): Promise<void>
}

/** A user's function in worker processes. Throws a `UsageError` if it cannot be found or loaded. */
export async function openFunction(
  source: { module: string } | { python: string },
  settings: FunctionSettings,
  host: Host,
): Promise<UserFunction> {
  const ref = functionRef('module' in source ? source.module : source.python, settings.dir)
  if (!fs.existsSync(ref.file)) {
    const remedy = 'Give its path from the folder of the suite file.'
    throw new UsageError({ message: `The file of ${code(ref.written)} does not exist.`, remedy })
  }
  const options = workerOptions('module' in source ? 'module' : 'python', settings, host)
  const pool = new WorkerPool(settings.concurrency ?? 4, () => loadedWorker(options, ref, settings.timeoutMs))
  await pool.start().catch((error: unknown) => {
    if (!(error instanceof FaultError)) throw error
    throw new UsageError({
      place: { file: ref.file },
      message: error.message,
      remedy: 'Mend the file, or install what it imports.',
    })
  })
  return {
    async call(args) {
      const worker = await pool.acquire()
      try {
        return (await worker.call(ref, args, settings.timeoutMs)).value ?? null
      } finally {
        pool.release(worker)
      }
    },
    close: () => pool.close(),
  }
}
