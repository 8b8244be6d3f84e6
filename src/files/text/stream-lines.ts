import fs from 'node:fs'
import { LIMITS } from '../../domain/limits.ts'
import { UsageError } from '../../domain/problem.ts'
import { tooLarge } from '../limit-problems.ts'
import { decoderFor, loadEncoding } from './decode.ts'
import { unreadable } from './unreadable.ts'

/** The text of a larger chunk would be a "large object", which V8 is slow to collect. */
const CHUNK_BYTES = 48 * 1024

/** A file's lines, a batch at a time, so that a file of any size needs little memory. */
export async function* streamLines(file: string, encoding?: string): AsyncGenerator<string[]> {
  await loadEncoding(encoding)
  let decode: ReturnType<typeof decoderFor> | undefined
  let unfinished = ''
  let endedOnReturn = false
  let line = 1
  try {
    for await (const chunk of fs.createReadStream(file, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
      decode ??= decoderFor(file, chunk, encoding)
      const text = decode(chunk, true, line)
      const lines = text.slice(endedOnReturn && text.startsWith('\n') ? 1 : 0).split(/\r\n?|\n/)
      endedOnReturn = text.endsWith('\r')
      lines[0] = unfinished + lines[0]
      unfinished = lines.pop()!
      line += lines.length
      if (lines.length > 0) yield lines
      if (unfinished.length > LIMITS.fileBytes) throw new UsageError(tooLarge({ file, line, column: 1 }, 'line'))
    }
  } catch (error) {
    throw unreadable(file, error)
  }
  unfinished += decode?.(Buffer.alloc(0), false, line) ?? ''
  yield unfinished === '' ? [] : [unfinished]
}
