import fs from 'node:fs'
import path from 'node:path'
import { UsageError } from '../domain/problem.ts'

/** `--out` as an absolute path. One that can never be a folder is refused, before any run is paid for. */
export function outFolder(flag: string, cwd: string): string {
  const out = path.resolve(cwd, flag)
  let existing = out
  while (!fs.existsSync(existing) && path.dirname(existing) !== existing) existing = path.dirname(existing)
  if (!fs.existsSync(existing) || fs.statSync(existing).isDirectory()) return out
  throw new UsageError({
    place: { file: existing },
    message: 'This is a file, and `--out` needs a folder here.',
    remedy: 'Name a folder. It is made if it does not exist.',
  })
}
