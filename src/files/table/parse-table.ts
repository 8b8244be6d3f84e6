import { isObject, type JsonObject } from '../../domain/json.ts'
import { LIMITS } from '../../domain/limits.ts'
import { type Problem, UsageError } from '../../domain/problem.ts'
import { clip, code } from '../../domain/text.ts'
import type { Entry, KeyPath } from '../entry.ts'
import { tooDeep } from '../limit-problems.ts'
import { columnPath } from './column-path.ts'
import { findHeader } from './find-header.ts'
import { isBlank, type Row, splitRows } from './split-rows.ts'

/** The keys that each column fills, or nothing for a column with no header. */
type Columns = (string[] | undefined)[]

/** The rows of a CSV or TSV text as objects. Cells are text, and a blank one is absent. */
export function parseTable(
  file: string,
  text: string,
  keyColumn: string | undefined,
  most = Infinity,
  asWritten = false,
): Entry<JsonObject>[] {
  const header =
    findHeader(text, keyColumn) ?? (keyColumn === undefined ? { offset: 0, separator: ',', padded: false } : undefined)
  if (!header) {
    throw new UsageError({
      place: { file, line: 1, column: 1 },
      message: `The table has no header: no row has a cell ${code(keyColumn!)}.`,
      remedy: `Name the columns in the first row, one of them ${code(keyColumn!)}, with commas, semicolons or tabs between.`,
    })
  }
  const [head, ...rows] = splitRows(file, text, header, most)
  if (!head) return []
  const columns = head.cells.map((cell) => (isBlank(cell) ? undefined : asWritten ? [cell.trim()] : columnPath(cell)))
  const problems = headerProblems(head, columns)
  if (problems.length > 0) throw new UsageError(problems)

  const key = columns.findIndex((path) => path?.join('.') === keyColumn)
  const entries = rows.map((row): Entry<JsonObject> => {
    if (row.cells[key]) row.cells[key] = row.cells[key].trim()
    return {
      value: objectOf(row, columns, problems),
      placeOf: (path) => row.placeOf(columnAt(columns, path)),
      columnPlace: (name) => head.placeOf(columnAt(columns, [name])),
    }
  })
  if (problems.length > 0) throw new UsageError(problems.slice(0, 50))
  return entries
}

function headerProblems(head: Row, columns: Columns): Problem[] {
  const seen = new Set<string>()
  return columns.flatMap((path, column) => {
    if (!path) return []
    const name = path.join('.')
    const refuse = (problem: string, remedy: string): Problem[] => [
      { place: head.placeOf(column), message: `The header ${code(clip(name, 60))} ${problem}.`, remedy },
    ]
    if (path.length > LIMITS.depth) return [tooDeep(head.placeOf(column))]
    if (path.includes('')) return refuse('has an empty part', 'Write it like `input.message`.')
    if (path.includes('__proto__')) return refuse('uses a reserved name', 'Rename the column.')
    if (seen.has(name)) return refuse('is given twice', 'Rename or remove one of the columns.')
    seen.add(name)
    return []
  })
}

function objectOf(row: Row, columns: Columns, problems: Problem[]): JsonObject {
  const object: JsonObject = {}
  for (const [column, cell] of row.cells.entries()) {
    if (isBlank(cell)) continue
    const path = columns[column]
    // A data frame is saved with its row numbers in a first column that has no name.
    if (!path && column === 0 && /^\s*\d+\s*$/.test(cell)) continue
    if (!path) {
      problems.push({
        place: row.placeOf(column),
        message: `The cell ${code(clip(cell, 40))} is in a column with no header.`,
        remedy: 'Put a cell that holds the separator in double quotes, or name the column.',
      })
      break
    }
    if (!setAt(object, path, cell)) {
      problems.push({
        place: row.placeOf(column),
        message: `The row fills ${code(path.join('.'))} and also a column that is its whole or its part.`,
        remedy: 'Leave one of the two cells blank.',
      })
    }
  }
  return object
}

function setAt(root: JsonObject, path: string[], cell: string): boolean {
  let object = root
  for (const key of path.slice(0, -1)) {
    if (!Object.hasOwn(object, key)) object[key] = {}
    const inner = object[key]
    if (!isObject(inner)) return false
    object = inner
  }
  if (Object.hasOwn(object, path.at(-1)!)) return false
  object[path.at(-1)!] = cell
  return true
}

function columnAt(columns: Columns, path: KeyPath): number {
  if (path.length === 0) return 0
  const agrees = (keys: string[]): boolean => keys.slice(0, path.length).every((key, at) => key === String(path[at]))
  return Math.max(
    0,
    columns.findIndex((keys) => keys !== undefined && agrees(keys)),
  )
}
