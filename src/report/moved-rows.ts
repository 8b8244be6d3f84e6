import { ALL } from '../domain/case.ts'
import type { RowStatus, SliceRow } from '../domain/decision.ts'

/** The worst comes first. */
const MOVES: RowStatus[] = ['regressed', 'inconclusive', 'below_min_drop', 'improved']

export function hasMoved({ status }: SliceRow): boolean {
  return MOVES.includes(status)
}

/** The rows that moved, worst first, without those that only repeat another. `overalls` are the rows `*`. */
export function movedRows(rows: readonly SliceRow[], overalls: readonly SliceRow[]): SliceRow[] {
  const overallOf = new Map(overalls.map((row) => [row.slice, row]))
  const repeatsOverall = (row: SliceRow): boolean => {
    const overall = overallOf.get(row.slice)
    if (!overall || overall === row || !row.enforced || overall.status !== row.status) return false
    return overall.mostly === row.property || isSameRate(overall, row)
  }
  const moved = rows.filter((row) => hasMoved(row) && !repeatsOverall(row))
  const repeatsSlice = (row: SliceRow): boolean =>
    row.slice === ALL && moved.some((other) => other.slice !== ALL && isSameRate(row, other))
  return moved
    .filter((row) => !repeatsSlice(row))
    .toSorted(
      (a, b) =>
        Number(b.blocks) - Number(a.blocks) ||
        MOVES.indexOf(a.status) - MOVES.indexOf(b.status) ||
        Number(a.slice === ALL) - Number(b.slice === ALL) ||
        (a.difference?.value ?? 0) - (b.difference?.value ?? 0),
    )
}

function isSameRate(a: SliceRow, b: SliceRow): boolean {
  return (
    a.passed === b.passed && a.runs === b.runs && a.cases === b.cases && a.status === b.status && a.blocks === b.blocks
  )
}
