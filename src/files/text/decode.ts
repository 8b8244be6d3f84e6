import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js'
import { UsageError } from '../../domain/problem.ts'
import { lineIndex } from './line-index.ts'

/** Each is matched against the file's first bytes, in hexadecimal. */
const NOT_TEXT: [start: RegExp, kind: string, remedy: string][] = [
  [/^504b0304/, 'a workbook or a ZIP archive', 'Name a workbook `.xlsx`, or unpack the archive.'],
  [/^d0cf11e0/, 'an Excel 97 workbook', 'Save it as `.xlsx` or CSV.'],
  [/^1f8b/, 'compressed with gzip', 'Unpack it first.'],
  [
    new RegExp(`^${hex('version https://git-lfs')}`),
    'a Git LFS pointer, and not the data',
    'Run `git lfs pull`, or check out with `lfs: true`.',
  ],
  [new RegExp(`^0a.*${hex('service.name')}12`), 'OTLP in protobuf', 'Export it as OTLP JSON.'],
  [/^fffe0000|^0000feff/, 'in UTF-32', 'Save it as UTF-8.'],
]

function hex(text: string): string {
  return Buffer.from(text).toString('hex')
}

/** Call it before decoding in a named encoding. The tables of the Asian ones are large, and few jobs need them. */
export async function loadEncoding(encoding: string | undefined): Promise<void> {
  if (encoding !== undefined) await import('@exodus/bytes/encoding.js')
}

/**
 * Turns a file's bytes into text, chunk by chunk. The byte-order mark decides, and then `encoding`, and then it is
 * UTF-8. Call the result with `false` for the last chunk.
 */
export function decoderFor(
  file: string,
  start: Buffer,
  encoding = 'utf-8',
): (bytes: Buffer, stream: boolean, line?: number) => string {
  const head = start.toString('hex', 0, 512)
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
      place: lineIndex(file, damaged, line)(Math.max(0, damaged.replaceAll('\0', '\uFFFD').indexOf('\uFFFD'))),
      message: `This is not ${name.toUpperCase()} text.`,
      remedy:
        "Save the file as UTF-8. For cases and recorded runs you can instead set the suite's `encoding`, such as `windows-1252` or `shift_jis`.",
    })
  }
}
