import path from 'node:path'

/** The path from one place to another, with forward slashes on every system. */
export function relativePath(from: string, to: string): string {
  return path.relative(from, to).replaceAll(path.sep, '/')
}
