import path from 'node:path'

/** A file to write, unless one is there. */
export interface NewFile {
  file: string
  text: string
}

/** Where a new suite and its files go. They are named after the suite, so that two suites can share a folder. */
export interface Layout {
  suite: string
  dir: string
  /** The repository's root or, outside one, the working directory. */
  root: string
  out: string
}

/** The name of a file beside the suite, such as `passband-cases.yml`. Python's must be importable. */
export function besideSuite({ suite }: Layout, role: string, extension: string): string {
  const name = `${path.parse(suite).name.replaceAll(/[^\p{L}\p{N}_-]+/gu, '-')}-${role}`
  return `${extension === 'py' ? name.replaceAll('-', '_') : name}.${extension}`
}

/** The suite's folder, and each one above it up to the root. */
export function foldersUp({ dir, root }: Layout): string[] {
  const folders = [dir]
  for (let at = dir; at !== root && at !== path.dirname(at); at = path.dirname(at)) folders.push(path.dirname(at))
  return folders
}
