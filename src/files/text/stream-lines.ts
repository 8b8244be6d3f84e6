import fs from 'node:fs'
import { LIMITS } from '../../domain/limits.ts'
import { UsageError } from '../../domain/problem.ts'
import { tooLarge } from '../limit-problems.ts'
import { decodeBytes, utf16Of } from './decode.ts'
import { unreadable } from './unreadable.ts'

/** The text of a larger chunk would be a "large object", which V8 is slow to collect. */
const CHUNK_BYTES = 48 * 1024
const [LF, CR] = [0x0a, 0x0d]

/** A file's lines, a batch at a time, so that a file of any size needs little memory. */
export async function* streamLines(file: string): AsyncGenerator<string[]> {
  let unfinished: Buffer[] = []
  let unfinishedBytes = 0
  let firstLine = 1

  function linesOf(parts: Buffer[]): string[] {
    const lines = decodeBytes(file, Buffer.concat(parts), { firstLine }).text.split(/\r\n?|\n/)
    if (lines.at(-1) === '') lines.pop()
    firstLine += lines.length
    return lines
  }

  for await (const chunk of byteChunks(file)) {
    // A carriage return that ends the chunk may be half of a line end.
    const end = Math.max(chunk.lastIndexOf(LF), chunk.subarray(0, -1).lastIndexOf(CR)) + 1
    if (end > 0) {
      yield linesOf([...unfinished, chunk.subarray(0, end)])
      unfinished = []
      unfinishedBytes = 0
    }
    unfinished.push(chunk.subarray(end))
    unfinishedBytes += chunk.length - end
    if (unfinishedBytes > LIMITS.fileBytes) throw new UsageError(tooLarge({ file, line: firstLine, column: 1 }, 'line'))
  }
  yield linesOf(unfinished)
}

/** UTF-16 is recoded as UTF-8, in which a line end is one byte that is part of no other character. */
async function* byteChunks(file: string): AsyncGenerator<Buffer> {
  let recode: ((chunk: Buffer) => Buffer) | undefined
  try {
    for await (const chunk of fs.createReadStream(file, { highWaterMark: CHUNK_BYTES })) {
      recode ??= recoder(utf16Of(file, chunk as Buffer))
      yield recode(chunk as Buffer)
    }
  } catch (error) {
    throw unreadable(file, error)
  }
}

function recoder(encoding: string | undefined): (chunk: Buffer) => Buffer {
  if (!encoding) return (chunk) => chunk
  const decoder = new TextDecoder(encoding)
  return (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }))
}
