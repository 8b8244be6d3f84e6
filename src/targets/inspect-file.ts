import fs from 'node:fs'
import path from 'node:path'
import { nearest } from '../domain/nearest.ts'
import type { Issue } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { functionRef, type Language } from '../processes/function-ref.ts'

export interface FileInspection {
  issues: Issue[]
  files: string[]
}

export function statsOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file)
  } catch {
    return undefined
  }
}

/** A file that the suite names, which must exist. */
export function inspectFile(name: string, dir: string, at: Issue['path'] = []): FileInspection {
  const file = path.resolve(dir, name)
  const stats = statsOf(file)
  if (stats && !stats.isDirectory()) return { issues: [], files: [file] }
  if (stats)
    return { issues: [{ path: at, message: `${code(name)} is a folder.`, remedy: 'Name a file in it.' }], files: [] }

  const folder = path.dirname(file)
  const near = statsOf(folder)?.isDirectory() && nearest(path.basename(file), fs.readdirSync(folder))
  const remedy = near
    ? `Did you mean ${code(path.posix.join(path.dirname(name), near))}?`
    : 'Give its path from the folder of the suite file.'
  return { issues: [{ path: at, message: `The file ${code(name)} does not exist.`, remedy }], files: [] }
}

/** A function written `file#name`. Whether the file has it is known only once a worker has loaded it. */
export function inspectFunction(
  language: Language,
  written: string,
  dir: string,
  at: Issue['path'] = [],
): FileInspection {
  const { name, file } = functionRef(written, dir)
  const found = inspectFile(name ? written.slice(0, -name.length - 1) : written, dir, at)
  const add = (message: string, remedy: string): number => found.issues.push({ path: at, message, remedy })
  if (language === 'module' && file.endsWith('.py')) add(`${code(written)} is Python.`, `Try: python: ${written}`)
  if (language === 'python' && !name) add(`${code(written)} names no function.`, `Try: python: ${written}#answer`)
  return found
}

/** The words of a command that are files in its working directory, such as its script. */
export function filesInCommand(command: string | string[], cwd: string): string[] {
  const words = typeof command === 'string' ? command.split(/\s+/) : command
  return words
    .filter((word) => !path.isAbsolute(word))
    .map((word) => path.resolve(cwd, word))
    .filter((file) => statsOf(file)?.isFile())
}

export function joined(all: FileInspection[]): FileInspection {
  return { issues: all.flatMap(({ issues }) => issues), files: all.flatMap(({ files }) => files) }
}
