import { columnKey } from './column-path.ts'

export interface Header {
  offset: number
  separator: string
  /** Every separator has a space after it, so the spaces around cells are layout and not text. */
  padded: boolean
}

const SEPARATORS = [',', '\t', ';', '|']

/** The first row that has the key column. Whatever is above it is a title. */
export function findHeader(text: string, keyColumn: string | undefined): Header | undefined {
  for (const { 0: line, index: offset } of text.matchAll(/[^\r\n]+/g)) {
    const readings = SEPARATORS.map((separator) => ({ separator, cells: line.split(separator) }))
    const best = readings
      .filter(({ cells }) =>
        keyColumn === undefined
          ? cells.filter((cell) => cell.trim()).length > 1
          : cells.some((cell) => columnKey(cell.replaceAll('"', '')) === columnKey(keyColumn)),
      )
      .toSorted((a, b) => b.cells.length - a.cells.length)[0]
    if (!best) continue
    const padded = best.cells.length > 1 && best.cells.slice(1).every((cell) => cell === '' || cell.startsWith(' '))
    return { offset, separator: best.separator, padded }
  }
  return undefined
}
