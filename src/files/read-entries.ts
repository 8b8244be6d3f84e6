import { UsageError } from '../domain/problem.ts'
import { type Entry, itemsOf } from './entry.ts'
import { formatOf } from './format.ts'
import { tooManyCases } from './limit-problems.ts'
import { parseDocuments } from './parse-documents.ts'
import { readDecoded } from './read-text.ts'
import { findHeader } from './table/find-header.ts'
import { lineIndex } from './text/line-index.ts'

export interface EntryOptions {
  /** The header cell by which a table's header is found. */
  keyColumn: string
  /** The encoding of a file that is not Unicode. Default: Windows-1252. */
  encoding?: string
  /** For a file of cases: the limit on their number, which is enforced before memory is spent on the excess. */
  maxCases?: number
}

/** The records of a file in any format: its rows, its documents, or the items of its lists. */
export async function readEntries(
  file: string,
  { keyColumn, encoding, maxCases = Infinity }: EntryOptions,
): Promise<{ entries: Entry[]; guessedEncoding: boolean }> {
  const { text, guessed } = readDecoded(file, encoding)
  const most = maxCases + 1
  let entries: Entry[]
  if (isTable(file, text, keyColumn)) {
    entries = (await import('./table/parse-table.ts')).parseTable(file, text, keyColumn, most)
  } else {
    refuseLongList(file, text, maxCases)
    entries = (await parseDocuments(file, text, most)).flatMap((document) => itemsOf(document, most))
  }
  const excess = entries[maxCases]
  if (excess) throw new UsageError(tooManyCases(excess.placeOf([])))
  return { entries, guessedEncoding: guessed }
}

/**
 * The YAML parser cannot stop early. But where no line starts with a key, each that starts with a dash is an item, and
 * otherwise each that starts with `id` is a document's.
 */
function refuseLongList(file: string, text: string, maxCases: number): void {
  if (text.length < maxCases) return
  let items = 0
  for (const { index } of text.matchAll(/^[^-#\s]/m.test(text) ? /^id:\s/gm : /^-\s/gm)) {
    if (++items > maxCases) throw new UsageError(tooManyCases(lineIndex(file, text)(index)))
  }
}

function isTable(file: string, text: string, keyColumn: string): boolean {
  const format = formatOf(file)
  // Excel saves its tab-separated formats as .txt.
  return format ? format === 'table' : /\.txt$/i.test(file) && findHeader(text, keyColumn) !== undefined
}
