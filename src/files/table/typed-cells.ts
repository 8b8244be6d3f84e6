import { isObject, type Json, parseJson } from '../../domain/json.ts'
import { nestsTooDeep } from '../nests-too-deep.ts'

// Cells are text. These read the columns that cannot be; a cell that does not fit stays text, and is refused later.

/** A cell that holds a JSON list or object. */
export function structuredCell(cell: Json): Json {
  if (typeof cell !== 'string' || !/^\s*[[{]/.test(cell)) return cell
  const value = parseJson(cell)
  return value === undefined || nestsTooDeep(value) ? cell : value
}

/** A JSON list in one cell, numbered columns such as `turns.1` and `turns.2`, or one cell that `split` divides. */
export function listCell(cell: Json, split: (text: string) => string[] = (text) => [text]): Json {
  const value = structuredCell(cell)
  if (typeof value === 'string') return split(value)
  if (!isObject(value)) return value
  // An object lists whole-number keys in ascending order.
  return Object.keys(value).every((key) => /^(?:0|[1-9]\d*)$/.test(key)) ? Object.values(value) : [value]
}

/** Columns such as `usage.input_tokens`, whose cells are numbers, `true` or `false` where they look so. */
export function literalCells(cell: Json): Json {
  if (isObject(cell)) return Object.fromEntries(Object.entries(cell).map(([key, inner]) => [key, literalCells(inner)]))
  if (typeof cell !== 'string') return cell
  const text = cell.trim()
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true'
  // A spreadsheet may write a decimal comma. `1,000` could be either, and stays text.
  if (/^-?(?:0|[1-9]\d*)(?:\.\d+|,(?!\d{3}$)\d+)?(?:e[-+]?\d{1,2})?$|^0,\d+$/i.test(text)) {
    return Number(text.replace(',', '.'))
  }
  return structuredCell(cell)
}
