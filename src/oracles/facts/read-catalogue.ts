import { isObject, type Json } from '../../domain/json.ts'
import { nearest } from '../../domain/nearest.ts'
import { UsageError } from '../../domain/problem.ts'
import { code, listNames } from '../../domain/text.ts'
import { valueAt } from '../../files/entry.ts'

/** An entry's value, and the row that it stands in. */
export interface CatalogueEntry {
  value: Json
  row: Json
}

/** The rows of a file, or with `field` that field of each. A list in a field gives an entry for each item. */
export async function readCatalogue(file: string, field: string | undefined): Promise<CatalogueEntry[]> {
  const rows = await readRows(file, field)
  const entries = rows.flatMap((row) => {
    const value = field === undefined ? row : cellOf(row, field)
    return [value ?? []].flat().map((item) => ({ value: item, row }))
  })
  if (entries.length > 0) return entries
  const place = { file }
  if (rows.length === 0 || field === undefined)
    throw new UsageError({ place, message: 'The catalogue is empty.', remedy: 'Add its entries.' })
  const known = [...new Set(rows.flatMap((row) => (isObject(row) ? Object.keys(row) : [])))]
  const guess = nearest(field, known)
  const remedy = known.length > 0 ? `Its fields are ${listNames(known, 10)}.` : `Remove ${code('field')}.`
  throw new UsageError({
    place,
    message: `No entry of the catalogue has the field ${code(field)}.`,
    remedy: guess ? `Did you mean ${code(guess)}?` : remedy,
  })
}

/** A table's headers are read in lower case, with `_` for a space. */
const asHeader = (field: string): string =>
  field
    .trim()
    .toLowerCase()
    .replaceAll(/[\s-]+/g, '_')

export function cellOf(row: Json, field: string): Json | undefined {
  return valueAt(row, [field]) ?? valueAt(row, field.split('.')) ?? valueAt(row, [asHeader(field)])
}

async function readRows(file: string, field: string | undefined): Promise<Json[]> {
  const [{ readText }, { readEntries }] = await Promise.all([
    import('../../files/read-text.ts'),
    import('../../files/read-entries.ts'),
  ])
  const lines = (): string[] =>
    readText(file)
      .split(/\r?\n/)
      .map((line) => line.trim())
      .filter(Boolean)
  if (/\.txt$/i.test(file) && field === undefined) return lines()
  const keyColumn = asHeader(field ?? /[^,;\t"]+/.exec(lines()[0] ?? '')?.[0] ?? '')
  const rows = (await readEntries(file, { keyColumn })).map(({ value }) => value)
  const [only] = rows
  if (rows.length !== 1 || !isObject(only) || (field !== undefined && cellOf(only, field) !== undefined)) return rows
  return /\.(?:json|ya?ml)$/i.test(file) ? rowsWithin(Object.values(only)) : rows
}

/** `{"products": [...]}`, `{"sku-1": {...}}` or `{"coffee": 4.5}`. */
function rowsWithin(values: Json[]): Json[] {
  const lists = values.filter((value) => Array.isArray(value))
  return lists.length > 0 ? lists.flat() : values
}
