import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { nearest } from '../../domain/nearest.ts'
import { clip, code } from '../../domain/text.ts'
import type { Entry } from '../../files/entry.ts'
import { listCell, literalCells, structuredCell } from '../../files/table/typed-cells.ts'
import { caseSchema } from '../schema/case-schema.ts'
import { PROPERTY_LISTS } from '../schema/property-schema.ts'
import type { Diagnostics } from './diagnostics.ts'

const CASE_KEYS = Object.keys(caseSchema.shape)

function splitOn(separators: RegExp): (cell: Json) => Json {
  return (cell) =>
    listCell(cell, (text) =>
      text
        .split(separators)
        .map((item) => item.trim())
        .filter(Boolean),
    )
}

function keyword(cell: Json): Json {
  return typeof cell === 'string' ? cell.trim().toLowerCase() : cell
}

function environment(cell: Json): Json {
  const value = structuredCell(cell)
  if (value !== cell || !isObject(value) || value.parameters === undefined) return value
  return { ...value, parameters: literalCells(value.parameters) }
}

/** `input`, `expected` and `metadata` are not here: their cells stay as typed. */
const READERS = new Map<string, (cell: Json) => Json>([
  ['slices', splitOn(/[,;|\n]/)],
  ['allowed_variation', splitOn(/[,;|\n]/)],
  ['paths', splitOn(/[;\n]|,(?![^{]*\})/)],
  ['tier', keyword],
  ['on_regression', keyword],
  ['sampling_policy', literalCells],
  ['environment', environment],
  ['gateway', literalCells],
  ...['turns', 'context', ...PROPERTY_LISTS].map((key) => [key, listCell] as const),
  ...['target', 'tools', 'setup', 'teardown'].map((key) => [key, structuredCell] as const),
])

/** A table's row as a case. An unknown column is one problem, at its header. */
export function caseFromRow(row: Entry<JsonObject>, diagnostics: Diagnostics): Entry<JsonObject> {
  const value: JsonObject = {}
  for (const [column, cell] of Object.entries(row.value)) {
    const near = CASE_KEYS.includes(column) ? column : nearest(column, CASE_KEYS)
    if (near !== column) {
      diagnostics.add(row.columnPlace?.(column), `Unknown column ${code(clip(column, 80))}.`, remedyFor(column, near))
    }
    const key = near ?? 'input'
    if (key === column || !Object.hasOwn(row.value, key)) value[key] = READERS.get(key)?.(cell) ?? cell
  }
  return { ...row, value }
}

function remedyFor(column: string, near: string | undefined): string {
  const dotted = column.replace(/^(input|expected|metadata)_/, '$1.')
  if (dotted !== column) return `Did you mean ${code(dotted)}?`
  if (near) return `Did you mean ${code(near)}?`
  const [input, expected, metadata] = ['input', 'expected', 'metadata'].map((key) => code(`${key}.${clip(column, 80)}`))
  return `Name it ${input} for the target, ${expected} for properties, or ${metadata} for people.`
}
