import { jsonText } from '../domain/json.ts'
import { openAtomicFile } from './atomic-file.ts'
import type { Redactor } from './redactor.ts'

/** Keys whose values are our own words, the suite's names or digests. Masking one would damage a stored file. */
const NOT_FREE_TEXT = new Set([
  'status',
  'verdict',
  'kind',
  'rule',
  'severity',
  'job',
  'case_id',
  'property',
  'slice',
  'hash',
  'outcomes',
])

export interface LineWriter {
  write(value: unknown): void
  /** Until then, the file is not there, or is as it was. */
  commit(): void
  discard(): void
}

/** The one way to the disk. Every file is written atomically, with secrets masked. */
export interface Writer {
  /** Text, whole or in pieces that do not cut through a secret. */
  file(path: string, text: string | Iterable<string>): void
  json(path: string, value: unknown, indent?: number): void
  /** JSON Lines. */
  lines(path: string): LineWriter
  /** Masks text that leaves by another way, such as a comment. */
  mask(text: string): string
  /** JSON text, masked so that it stays valid. */
  stringify(value: unknown, indent?: number): string
}

export function createWriter(redactor: Redactor): Writer {
  const mask = (text: string): string => redactor.mask(text)

  function stringify(value: unknown, indent?: number): string {
    const text = jsonText(value, indent)
    if (mask(text) === text) return text
    const masked = (key: string, item: unknown): unknown =>
      typeof item === 'string' && !NOT_FREE_TEXT.has(key) && !redactor.isName(item) ? mask(item) : item
    return jsonText(value, indent, masked)
  }

  return {
    mask,
    stringify,
    file: (path, text) => writePieces(path, typeof text === 'string' ? [text] : text, mask),
    json: (path, value, indent) => writePieces(path, [stringify(value, indent), '\n'], (piece) => piece),
    lines(path) {
      const file = openAtomicFile(path)
      return {
        write: (value) => file.append(`${stringify(value)}\n`),
        commit: () => file.commit(),
        discard: () => file.discard(),
      }
    },
  }
}

function writePieces(path: string, pieces: Iterable<string>, prepare: (piece: string) => string): void {
  const file = openAtomicFile(path)
  try {
    for (const piece of pieces) file.append(prepare(piece))
    file.commit()
  } finally {
    file.discard()
  }
}
