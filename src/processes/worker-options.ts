import path from 'node:path'
import type { Host } from '../domain/host.ts'
import { UsageError } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { childEnv } from './child-env.ts'
import { findProgram } from './find-program.ts'
import type { Language } from './function-ref.ts'
import type { WorkerOptions } from './worker.ts'

export interface WorkerSettings {
  /** The suite's folder, which `cwd` and `interpreter` are relative to. */
  dir: string
  cwd?: string | undefined
  env?: Record<string, string> | undefined
  interpreter?: string | string[] | undefined
}

function pythonCommand({ dir, interpreter }: WorkerSettings, env: Record<string, string>): string[] {
  const [name = '', ...args] = [interpreter ?? (process.platform === 'win32' ? 'python' : 'python3')].flat()
  const program = findProgram(name, dir, env)
  if (program) return [program, ...args]
  throw new UsageError({
    message: `The Python interpreter ${code(name)} was not found.`,
    remedy:
      'Install Python 3.9 or later before this step, or name yours in `target`. Try: interpreter: .venv/bin/python',
  })
}

/** How to start a worker for this language. Throws a `UsageError` if there is no interpreter. */
export function workerOptions(language: Language, settings: WorkerSettings, host: Host): WorkerOptions {
  const env = childEnv(host, settings.env)
  const shared = { cwd: path.resolve(settings.dir, settings.cwd ?? ''), env, signal: host.signal }
  if (language === 'module') {
    return { ...shared, channel: 'extra', argv: [process.execPath, path.join(host.runtimeDir, 'child.js')] }
  }
  // -u keeps what was printed before a kill. -B writes no __pycache__, which would count as a changed path.
  const argv = [...pythonCommand(settings, env), '-u', '-B', path.join(host.runtimeDir, 'passband_worker.py')]
  return { ...shared, channel: 'standard', argv }
}
