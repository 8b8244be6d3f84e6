import { CsvError, parse } from 'csv-parse/sync'
import { type Place, UsageError } from '../../domain/problem.ts'
import { lineIndex } from '../text/line-index.ts'
import { columnKey } from './column-path.ts'
import type { Header } from './find-header.ts'

export interface Row {
  cells: string[]
  placeOf(column: number): Place
}

/** Stops the parser, whose own count of rows includes the blank ones. */
class Enough extends Error {}

/** The header, and up to `most` rows of data. A line break in a cell is `\n`, whichever system saved the file. */
export function splitRows(file: string, whole: string, header: Header, most: number): Row[] {
  const firstLine = lineIndex(file, whole)(header.offset).line
  const text = whole.slice(header.offset).replaceAll(/\r\n?/g, '\n')
  const placeAt = lineIndex(file, text, firstLine)
  const options = {
    delimiter: header.separator,
    record_delimiter: '\n',
    trim: header.padded,
    relax_column_count: true,
    // A quote inside a cell, as in `5" screen`, is text.
    relax_quotes: true,
  }

  const rows: Row[] = []
  let start = 0
  function addRow(cells: string[]): null {
    const rowStart = start
    start = afterRow(text, start, cells)
    if (swallowsRows(cells, text.slice(rowStart, start))) throw notClosed(placeAt(rowStart))
    if (rows[0] && !holdsData(cells, rows[0])) return null
    rows.push({ cells, placeOf: (column) => placeAt(cellOffset(text, rowStart, cells, column, header.separator)) })
    if (rows.length > most) throw new Enough()
    return null
  }

  try {
    parse(text, { ...options, on_record: addRow })
    return rows
  } catch (error) {
    if (error instanceof Enough) return rows
    if (!(error instanceof CsvError)) throw error
    // The parser names the line at which it gave up. The mistake is in the first row that it did not finish.
    throw notClosed(placeAt(start))
  }
}

/** The lenient parser ends a cell whose quote was left open at the next quote, however many rows below that is. */
function swallowsRows(cells: string[], written: string): boolean {
  return cells.some((cell) => cell.includes('\n') && !written.includes(`"${cell.replaceAll('"', '""')}"`))
}

function notClosed(place: Place): UsageError {
  return new UsageError({
    place,
    message: 'A quoted cell in this row is not closed properly.',
    remedy: 'End the cell with a quote, and write a quote inside it twice.',
  })
}

export function isBlank(cell: string): boolean {
  return cell.trim() === ''
}

/** Not a blank row, a comment, the end of a Markdown fence, or the header again where two exports were joined. */
function holdsData(cells: string[], head: Row): boolean {
  if (cells.every(isBlank)) return false
  if (cells.length === 1 && cells[0]!.trim() === '```') return false
  if (/^#(?:\s|$)/.test(cells[0]!) && (cells.length < head.cells.length || cells.slice(1).every(isBlank))) return false
  return !head.cells.every((name, column) => {
    const cell = cells[column] ?? ''
    return cell.trim().length === name.trim().length && columnKey(cell) === columnKey(name)
  })
}

function afterRow(text: string, start: number, cells: string[]): number {
  let lines = 1
  for (const cell of cells) if (cell.includes('\n')) lines += cell.split('\n').length - 1
  let at = start
  for (; lines > 0; lines--) at = text.indexOf('\n', at) + 1 || text.length
  return at
}

/** Each cell before this one is passed by its separators: its own, and those in its text. */
function cellOffset(text: string, rowStart: number, cells: string[], column: number, separator: string): number {
  let at = rowStart
  for (const cell of cells.slice(0, Math.min(column, cells.length - 1))) {
    for (let left = cell.split(separator).length; left > 0; left--) at = text.indexOf(separator, at) + 1 || at
  }
  return at
}
