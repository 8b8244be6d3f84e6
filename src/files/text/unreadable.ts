import fs from 'node:fs'
import path from 'node:path'
import { nearest } from '../../domain/nearest.ts'
import { messageOf, UsageError } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'

/** The file system's refusal to read a file, as a user's problem. */
export function unreadable(file: string, error: unknown): UsageError {
  if (error instanceof UsageError) return error
  const refusal = (message: string, remedy: string): UsageError => new UsageError({ place: { file }, message, remedy })
  switch ((error as NodeJS.ErrnoException).code) {
    case 'ENOENT':
    case 'ENOTDIR':
      return refusal('The file does not exist.', suggestFile(file) ?? 'Check the path, or create the file.')
    case 'EISDIR':
      return refusal('This is a folder, not a file.', 'Name a file in it.')
    case 'EACCES':
    case 'EPERM':
      return refusal('The file may not be read.', 'Check its permissions.')
    default:
      return refusal(`The file cannot be read: ${messageOf(error)}`, 'Check the path.')
  }
}

/** "Did you mean …?" for a file that does not exist, if its folder holds one with nearly that name. */
export function suggestFile(file: string): string | undefined {
  try {
    const name = nearest(path.basename(file), fs.readdirSync(path.dirname(file)))
    return name === undefined ? undefined : `Did you mean ${code(name)}?`
  } catch {
    return undefined
  }
}
