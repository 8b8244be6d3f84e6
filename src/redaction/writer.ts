import { isObject, jsonText, parseJson } from '../domain/json.ts'
import { openAtomicFile } from './atomic-file.ts'
import { mapNumber } from './map-texts.ts'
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
  'ids',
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
  const { mask, maskLearnt } = redactor

  /** What was learnt may be a key or a number too. A number that equals a secret is more likely a seed or a count. */
  function masked(key: string, item: unknown): unknown {
    if (typeof item === 'string') return NOT_FREE_TEXT.has(key) || redactor.isName(item) ? item : mask(item)
    if (typeof item === 'number' || typeof item === 'bigint') return mapNumber(item, maskLearnt)
    if (!isObject(item) || redactor.learnt() === 0 || 'toJSON' in item) return item
    return Object.fromEntries(
      Object.entries(item).map(([name, inner]) => [redactor.isName(name) ? name : maskLearnt(name), inner]),
    )
  }

  function stringify(value: unknown, indent?: number): string {
    const text = jsonText(value, indent)
    return mask(text) === text ? text : jsonText(value, indent, masked)
  }

  /** A check of a later run may have found what an earlier line holds. */
  const maskedAgain = (line: string): string => (maskLearnt(line) === line ? line : stringify(parseJson(line)))

  return {
    mask,
    stringify,
    file: (path, text) => writePieces(path, typeof text === 'string' ? [text] : text, mask),
    json: (path, value, indent) => writePieces(path, [stringify(value, indent), '\n'], (piece) => piece),
    lines(path) {
      const file = openAtomicFile(path)
      let learntAtFirst: number | undefined
      return {
        write(value) {
          learntAtFirst ??= redactor.learnt()
          file.append(`${stringify(value)}\n`)
        },
        commit() {
          if (redactor.learnt() > (learntAtFirst ?? Infinity)) file.rewriteLines(maskedAgain)
          file.commit()
        },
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
