import { type Entry, itemsOf } from './entry.ts'
import { formatOf } from './format.ts'
import { parseDocuments } from './parse-documents.ts'
import { readDecoded } from './read-text.ts'
import { findHeader } from './table/find-header.ts'

export interface EntryOptions {
  /** The header cell by which a table's header is found. */
  keyColumn: string
  /** The encoding of a file that is not Unicode. Default: Windows-1252. */
  encoding?: string
}

/** The records of a file in any format: its rows, its documents, or the items of its lists. */
export async function readEntries(
  file: string,
  { keyColumn, encoding }: EntryOptions,
): Promise<{ entries: Entry[]; guessedEncoding: boolean }> {
  const { text, guessed } = readDecoded(file, encoding)
  if (!isTable(file, text, keyColumn)) {
    return { entries: (await parseDocuments(file, text)).flatMap(itemsOf), guessedEncoding: guessed }
  }
  const { parseTable } = await import('./table/parse-table.ts')
  return { entries: parseTable(file, text, keyColumn), guessedEncoding: guessed }
}

function isTable(file: string, text: string, keyColumn: string): boolean {
  const format = formatOf(file)
  // Excel saves its tab-separated formats as .txt.
  return format ? format === 'table' : /\.txt$/i.test(file) && findHeader(text, keyColumn) !== undefined
}
