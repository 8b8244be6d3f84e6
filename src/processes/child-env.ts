import path from 'node:path'
import type { Host } from '../domain/host.ts'

const WITHHELD = [
  /^INPUT_/i,
  /^ACTIONS_(RUNTIME_|ID_TOKEN_|RESULTS_URL$|CACHE_URL$)/i,
  /^GITHUB_(TOKEN|ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$/i,
]

/** What a child inherits, with `extra`. The Action's inputs, tokens and command files are kept from it. */
export function childEnv(host: Pick<Host, 'env'>, extra: Record<string, string> = {}): Record<string, string> {
  const env: Record<string, string> = {}
  for (const [name, value] of Object.entries(host.env)) {
    if (value !== undefined && !WITHHELD.some((pattern) => pattern.test(name))) env[name] = value
  }
  const all = { ...env, ...extra }
  // A second checkout's Python must start with its hook, whatever path the suite sets.
  const hook = env.PASSBAND_PYTHON_HOOK
  if (hook) all.PYTHONPATH = [hook, all.PYTHONPATH].filter(Boolean).join(path.delimiter)
  return all
}
