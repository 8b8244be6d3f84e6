import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { UsageError } from '../../domain/problem.ts'
import { clip, code } from '../../domain/text.ts'
import type { Entry } from '../entry.ts'
import { listCell, literalCells, structuredCell } from './typed-cells.ts'

/** The parts of a reply that a table cannot give as text. */
const READERS = new Map<string, (cell: Json) => Json>([
  ['tool_calls', listCell],
  ['messages', listCell],
  ['context', listCell],
  ['state', structuredCell],
  ['fingerprint', structuredCell],
  ['usage', literalCells],
  ['latency_ms', literalCells],
])

const DECIMAL_COMMA = /^\d+,\d+$/
const THOUSANDS_POINT = /^[1-9]\d{0,2}\.\d{3}$/

interface NumberCell {
  row: Entry
  path: string[]
  text: string
}

export function withReplyCells(row: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(row).map(([key, cell]) => [key, READERS.get(key)?.(cell) ?? cell]))
}

/** A latency of `1.250` that was read as 1.25 ms would pass any budget, so a number that is in doubt is refused. */
export function checkReplyNumbers(rows: Entry[]): void {
  const cells = rows.flatMap(numberCells)
  const hasDecimalCommas = cells.some(({ text }) => DECIMAL_COMMA.test(text) && isNumber(text))
  const isInDoubt = ({ path, text }: NumberCell): boolean =>
    THOUSANDS_POINT.test(text) && (hasDecimalCommas || path.at(-1)!.endsWith('tokens'))

  const faulty = cells.find((cell) => !isNumber(cell.text) || isInDoubt(cell))
  if (!faulty) return
  throw new UsageError({
    place: faulty.row.placeOf(faulty.path),
    message: `${code(faulty.path.join('.'))} must be a plain number, found ${code(clip(faulty.text, 40))}.`,
    remedy: 'Write it without a unit or a thousands separator, such as `1250`. Leave the cell blank if it is unknown.',
  })
}

function numberCells(row: Entry): NumberCell[] {
  if (!isObject(row.value)) return []
  const { latency_ms: latency, usage } = row.value
  const cells = typeof latency === 'string' ? [{ row, path: ['latency_ms'], text: latency.trim() }] : []
  for (const [key, cell] of Object.entries(isObject(usage) ? usage : {})) {
    if (typeof cell === 'string' && /tokens$|^cost_usd$/.test(key))
      cells.push({ row, path: ['usage', key], text: cell.trim() })
  }
  return cells
}

function isNumber(text: string): boolean {
  return typeof literalCells(text) === 'number'
}
