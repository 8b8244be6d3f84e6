import { spawn } from 'node:child_process'
import fs from 'node:fs'
import type { Socket } from 'node:net'

// Each line lists the live groups. The input ends when this process does, however it dies.
const SCRIPT = 'while read -r line; do last=$line; done; for group in $last; do kill -9 -$group; done'

const groups = new Set<number>()
let input: Socket | undefined

function start(): Socket | undefined {
  const shell = spawn('/bin/sh', ['-c', SCRIPT], {
    detached: true,
    cwd: '/',
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  // Without a shell, workers still exit when their channel closes.
  shell.on('error', () => {}).unref()
  return (shell.stdin as Socket | null)?.on('error', () => {}).unref()
}

/**
 * Has a process group killed if this process dies first, even by SIGKILL. Returns the function that lifts the watch.
 * Windows needs none: there Node puts its children in a job that ends with it.
 */
export function watchGroup(group: number): () => void {
  if (process.platform === 'win32') return () => {}
  input ??= start()
  const tell = (): void => void input?.write(`${[...groups].join(' ')}\n`)
  groups.add(group)
  tell()
  return () => {
    if (groups.delete(group)) tell()
  }
}

/** Has a folder removed when this process ends, even by SIGKILL. Returns the function that removes it now. */
export function watchFolder(folder: string): () => void {
  const shell = spawn('/bin/sh', ['-c', 'read -r _ || { sleep 0.2; rm -rf "$0"; }', folder], {
    detached: true,
    cwd: '/',
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  shell.on('error', () => {}).unref()
  const line = (shell.stdin as Socket | null)?.on('error', () => {}).unref()
  function remove(): void {
    process.off('exit', remove)
    try {
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
    } catch {
      // A container may have left files that are root's. They must not cost the verdict.
    }
    line?.end('\n')
  }
  process.setMaxListeners(process.getMaxListeners() + 1).on('exit', remove)
  return remove
}
