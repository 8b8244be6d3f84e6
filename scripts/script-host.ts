import type { Host } from '../src/domain/host.ts'

/** A host for a script that calls the product in its own process, and starts no child. */
export function scriptHost(dir: string, more: Partial<Host> = {}): Host {
  return {
    cwd: dir,
    env: {},
    runtimeDir: dir,
    signal: new AbortController().signal,
    now: () => new Date(),
    info: console.error,
    warn: console.error,
    progress: () => {},
    ...more,
  }
}
