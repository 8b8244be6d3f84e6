import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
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
  processes?: number | undefined
}

/** The interpreter of the project's own environment, unless one is active: uv's, a plain one, or Poetry's. */
function projectsPython(dir: string, env: Record<string, string>): string | undefined {
  if (env.VIRTUAL_ENV || (env.CONDA_PREFIX && env.CONDA_DEFAULT_ENV !== 'base')) return undefined
  const inside = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python'
  const names = [env.UV_PROJECT_ENVIRONMENT ?? '.venv', 'venv']
  const found = names.map((name) => findProgram(path.resolve(dir, name, inside), dir, env)).find(Boolean)
  if (found) return found
  const poetry = fs.existsSync(path.join(dir, 'poetry.lock')) && findProgram('poetry', dir, env)
  const told =
    poetry && spawnSync(poetry, ['env', 'info', '--executable'], { cwd: dir, env, encoding: 'utf8' }).stdout?.trim()
  if (told && fs.existsSync(told)) return told
  const isTop = fs.existsSync(path.join(dir, '.git')) || path.dirname(dir) === dir
  return isTop ? undefined : projectsPython(path.dirname(dir), env)
}

function pythonCommand({ dir, cwd, interpreter }: WorkerSettings, env: Record<string, string>): string[] {
  const usual = process.platform === 'win32' ? 'python' : 'python3'
  const [name = '', ...args] = [interpreter ?? projectsPython(path.resolve(dir, cwd ?? ''), env) ?? usual].flat()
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
    return {
      ...shared,
      channel: 'extra',
      argv: [host.node?.() ?? process.execPath, path.join(host.runtimeDir, 'child.js')],
    }
  }
  // -u keeps what was printed before a kill. -B writes no __pycache__, which would count as a changed path.
  const argv = [
    ...pythonCommand(settings, env),
    '-u',
    '-B',
    path.join(host.runtimeDir, settings.processes ? 'passband_shared.py' : 'passband_worker.py'),
  ]
  return { ...shared, channel: 'standard', argv }
}
