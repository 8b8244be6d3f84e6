import { UsageError } from '../domain/problem.ts'
import { type Entry, itemsOf } from './entry.ts'
import { formatOf } from './format.ts'
import { tooManyCases } from './limit-problems.ts'
import { parseDocuments } from './parse-documents.ts'
import { readText } from './read-text.ts'
import { findHeader } from './table/find-header.ts'
import { lineIndex } from './text/line-index.ts'
import { loadEncoding } from './text/decode.ts'

export interface EntryOptions {
  /** The header cell by which a table's header is found. With several, the first that the table has. */
  keyColumn: string | string[]
  encoding?: string
  /** For a file of cases: the limit on their number, which is enforced before memory is spent on the excess. */
  maxCases?: number
  /** A table's headers are its keys as they stand. Without a `keyColumn`, the header is its first row of several cells. */
  asWritten?: boolean
  /** Of a workbook. Default: each that has the `keyColumn`. */
  sheet?: string
}

/** The records of a file in any format: its rows, its documents, or the items of its lists. */
export async function readEntries(file: string, options: EntryOptions): Promise<Entry[]> {
  const { encoding, maxCases = Infinity, asWritten = false } = options
  const keys = [options.keyColumn].flat()
  const most = maxCases + 1
  const keyIn = (text: string): string | undefined => keys.find((key) => findHeader(text, key))
  const rowsOf = async (text: string): Promise<Entry[]> =>
    (await import('./table/parse-table.ts')).parseTable(
      file,
      text,
      keyIn(text) ?? (asWritten ? undefined : keys[0]),
      most,
      asWritten,
    )
  let entries: Entry[]
  if (formatOf(file) === 'workbook') {
    const sheets = await (await import('./table/read-workbook.ts')).readWorkbook(file, options.sheet)
    const fitting = sheets.filter(keyIn)
    entries = (await Promise.all((fitting.length > 0 ? fitting : sheets.slice(0, 1)).map(rowsOf))).flat()
  } else {
    await loadEncoding(encoding)
    const text = readText(file, encoding)
    // Excel saves its tab-separated formats as .txt.
    const isTable = formatOf(file) === 'table' || (/\.txt$/i.test(file) && keyIn(text) !== undefined)
    if (!isTable) refuseLongList(file, text, maxCases)
    entries = isTable
      ? await rowsOf(text)
      : (await parseDocuments(file, text, most)).flatMap((document) => itemsOf(document, most))
  }
  const excess = entries[maxCases]
  if (excess) throw new UsageError(tooManyCases(excess.placeOf([])))
  return entries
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
