import fs from 'node:fs'
import { LIMITS } from '../domain/limits.ts'
import { UsageError } from '../domain/problem.ts'
import { tooLarge } from './limit-problems.ts'
import { decode, type Decoded } from './text/decode.ts'
import { unreadable } from './text/unreadable.ts'

/** A text file in UTF-8, UTF-16 or Windows-1252. Throws a `UsageError` if it is missing, too large or not text. */
export function readText(file: string): string {
  return readDecoded(file).text
}

/** As `readText`, and tells whether the encoding was a guess. `fallback` replaces Windows-1252. */
export function readDecoded(file: string, fallback?: string): Decoded {
  try {
    const stats = fs.statSync(file)
    if (stats.size > LIMITS.fileBytes) throw new UsageError(tooLarge({ file }, 'file'))
    if (stats.isCharacterDevice()) {
      throw new UsageError({ place: { file }, message: 'This is a device, not a file.', remedy: 'Name a file.' })
    }
    return decode(file, fs.readFileSync(file), fallback)
  } catch (error) {
    throw unreadable(file, error)
  }
}
