import { isUtf8 } from 'node:buffer'
import { UsageError } from '../../domain/problem.ts'
import { lineIndex } from './line-index.ts'

export interface Decoded {
  text: string
  /** The file is not Unicode and no encoding was named, so it was taken for Windows-1252. */
  guessed: boolean
}

// Some releases of Node decode these 32 bytes of Windows-1252 as Latin-1 does.
const WINDOWS_1252_FROM_0X80 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ'
const UTF8_SEQUENCE = /[\xc2-\xc5\xce-\xd1][\x80-\xbf]|[\xe1-\xe8][\x80-\xbf]{2}|\xf0\x9f[\x80-\xbf]{2}/
const SAVE_AS_UTF8 = 'Save it as UTF-8.'

const NOT_TEXT = [
  { start: '504b0304', kind: 'a workbook or a ZIP archive', remedy: 'Export the sheet as CSV, or unpack the archive.' },
  { start: 'd0cf11e0', kind: 'an Excel 97 workbook', remedy: 'Export the sheet as CSV.' },
  { start: '1f8b', kind: 'compressed with gzip', remedy: 'Unpack it first.' },
  { start: 'fffe0000', kind: 'in UTF-32', remedy: SAVE_AS_UTF8 },
  { start: '0000feff', kind: 'in UTF-32', remedy: SAVE_AS_UTF8 },
]

/** The UTF-16 that a file's first bytes show, by a byte-order mark or by their zeros. Refuses what is not text. */
export function utf16Of(file: string, bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  const head = bytes.toString('hex', 0, 4)
  const other = NOT_TEXT.find(({ start }) => head.startsWith(start))
  if (other) throw new UsageError({ place: { file }, message: `The file is ${other.kind}.`, remedy: other.remedy })
  if (head.startsWith('fffe') || /^(?!00)..00/.test(head)) return 'utf-16le'
  if (head.startsWith('feff') || /^00(?!00)../.test(head)) return 'utf-16be'
  return undefined
}

/** A whole file's text, without its byte-order mark. `fallback` is the encoding of a file that is not Unicode. */
export function decode(file: string, bytes: Buffer, fallback?: string): Decoded {
  const utf16 = utf16Of(file, bytes)
  const { text, guessed } = utf16
    ? { text: new TextDecoder(utf16).decode(bytes), guessed: false }
    : decodeBytes(file, bytes, { fallback })
  return { text: text.replace(/^\ufeff+/, ''), guessed }
}

/** Whole lines of a file that is not UTF-16. */
export function decodeBytes(file: string, bytes: Buffer, options: { fallback?: string; firstLine?: number }): Decoded {
  if (isUtf8(bytes)) return { text: bytes.toString('utf8'), guessed: false }
  const named = options.fallback === undefined ? undefined : new TextDecoder(options.fallback)
  if (named && named.encoding !== 'windows-1252') return { text: named.decode(bytes), guessed: false }

  const latin1 = bytes.toString('latin1')
  if (latin1.startsWith('\xef\xbb\xbf') || (!named && UTF8_SEQUENCE.test(latin1))) {
    const damaged = bytes.toString('utf8')
    throw new UsageError({
      place: lineIndex(file, damaged, options.firstLine)(damaged.indexOf('\ufffd')),
      message:
        'This character is not UTF-8, and the file is not Windows-1252 either: its encoding is mixed or unknown.',
      remedy: SAVE_AS_UTF8,
    })
  }
  const text = latin1.replaceAll(/[\x80-\x9f]/g, (byte) => WINDOWS_1252_FROM_0X80[byte.charCodeAt(0) - 0x80]!)
  return { text, guessed: !named }
}
