import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js'
import { UsageError } from '../../domain/problem.ts'
import { lineIndex } from './line-index.ts'

const NOT_TEXT: [start: RegExp, kind: string, remedy: string][] = [
  [/^PK\x03\x04/, 'a workbook or a ZIP archive', 'Name a workbook `.xlsx`, or unpack the archive.'],
  [/^\xd0\xcf\x11\xe0/, 'an Excel 97 workbook', 'Save it as `.xlsx` or CSV.'],
  [/^\x1f\x8b/, 'compressed with gzip', 'Unpack it first.'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer, and not the data', 'Run `git lfs pull`, or check out with `lfs: true`.'],
  [/^\n[^]{1,5}\n[^]*service\.name\x12/, 'OTLP in protobuf', 'Export it as OTLP JSON.'],
  [/^\xff\xfe\0\0|^\0\0\xfe\xff/, 'in UTF-32', 'Save it as UTF-8.'],
]

/**
 * Turns a file's bytes into text, chunk by chunk. The byte-order mark decides, and then `encoding`, and then it is
 * UTF-8. Call the result with `false` for the last chunk.
 */
export function decoderFor(file: string, start: Buffer, encoding = 'utf-8'): (bytes: Buffer, stream: boolean, line?: number) => string {
  const head = start.toString('latin1', 0, 512)
  const [, kind, remedy] = NOT_TEXT.find(([pattern]) => pattern.test(head)) ?? []
  if (kind) throw new UsageError({ place: { file }, message: `The file is ${kind}.`, remedy: remedy! })
  const name = getBOMEncoding(start) ?? encoding
  const decoder = new TextDecoder(name, { fatal: true })
  return (bytes, stream, line = 1) => {
    try {
      const text = decoder.decode(bytes, { stream })
      if (!text.slice(0, 4).includes('\0')) return text
    } catch {
      // It is refused below, at the first character that does not fit.
    }
    const damaged = new TextDecoder(name).decode(bytes)
    throw new UsageError({
      place: lineIndex(file, damaged, line)(Math.max(0, damaged.search(/[\0\uFFFD]/))),
      message: `This is not ${name.toUpperCase()} text.`,
      remedy: "Save the file as UTF-8. For cases and recorded runs you can instead set the suite's `encoding`, such as `windows-1252` or `shift_jis`.",
    })
  }
}
