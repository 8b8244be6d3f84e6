import fs from 'node:fs'
import { LIMITS } from '../domain/limits.ts'
import { UsageError } from '../domain/problem.ts'
import { tooLarge } from './limit-problems.ts'
import { decoderFor } from './text/decode.ts'
import { unreadable } from './text/unreadable.ts'

/** Throws a `UsageError` if the file is missing, too large or not text. */
export function readText(file: string, encoding?: string): string {
  const bytes = readBytes(file)
  // Files that were saved twice have two marks.
  return decoderFor(file, bytes, encoding)(bytes, false).replace(/^\uFEFF+/, '')
}

export function readBytes(file: string): Buffer {
  try {
    const stats = fs.statSync(file)
    if (stats.size > LIMITS.fileBytes) throw new UsageError(tooLarge({ file }, 'file'))
    if (stats.isCharacterDevice()) {
      throw new UsageError({ place: { file }, message: 'This is a device, not a file.', remedy: 'Name a file.' })
    }
    return fs.readFileSync(file)
  } catch (error) {
    throw unreadable(file, error)
  }
}
