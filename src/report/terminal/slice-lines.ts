import { type Digest, exampleOf } from '../digest.ts'
import { checkLines, unexplained } from './failure-lines.ts'
import { type Colors, more, line } from './lines.ts'
import { difference, rate } from '../words/figures.ts'
import { sliceName, sliceStatus } from '../words/rates.ts'

const MOST_SLICES = 16

export function sliceLines(digest: Digest, colors: Colors): string[] {
  const rows = [...digest.moved, ...digest.still].filter((row) => row.runs > 0)
  const shown = rows.slice(0, MOST_SLICES)
  const cells = shown.map((row) => [
    line(sliceName(row).replaceAll('`', '')),
    row.baseline ? `${rate(row.baseline)} →` : '',
    rate(row),
    row.difference ? difference(row.difference) : '',
  ])
  const widths = [0, 1, 2, 3].map((column) => Math.max(0, ...cells.map((row) => row[column]?.length ?? 0)))
  const table = shown.map((row, index) => {
    const padded = (cells[index] ?? []).map((text, column) =>
      column === 0 ? text.padEnd(widths[0] ?? 0) : text.padStart(widths[column] ?? 0),
    )
    const quiet = row.status === 'steady' || row.status === 'not_compared'
    const paint = row.blocks ? colors.red : row.status === 'improved' ? colors.green : colors.yellow
    const status = digest.compared ? (quiet ? colors.dim : paint)(line(sliceStatus(row))) : ''
    return [...padded, status].filter(Boolean).join('  ')
  })
  const [worst] = digest.moved
  const example = worst?.status === 'regressed' ? exampleOf(digest, worst) : undefined
  const why =
    example && digest.regressedCases.length + unexplained(digest).length === 0
      ? checkLines(digest, example, colors)
      : []
  return [...table, ...more(rows.length - shown.length), ...why]
}
