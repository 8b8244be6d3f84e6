import type { Interval } from './counts.ts'
import { sum } from './describe.ts'
import { criticalZ } from './normal.ts'

type Table = readonly (readonly number[])[]

/**
 * Cohen's kappa for a square table, in which `table[i][j]` counts the items that one rater put in class `i` and the
 * other in class `j`. It is undefined when both use a single class. The interval is a large-sample one.
 */
export function cohensKappa(table: Table, confidence = 0.95): { kappa: number; interval: Interval } | undefined {
  const plain = estimate(table)
  if (!plain) return undefined
  // Half an item in each cell keeps the interval from shrinking to a point when the raters never disagree.
  const smoothed = estimate(table.map((row) => row.map((count) => count + 0.5)))!
  const half = criticalZ((1 - confidence) / 2) * smoothed.standardError
  const lower = Math.max(-1, Math.min(plain.kappa, smoothed.kappa - half))
  const upper = Math.min(1, Math.max(plain.kappa, smoothed.kappa + half))
  return { kappa: plain.kappa, interval: [lower, upper] }
}

function estimate(table: Table): { kappa: number; standardError: number } | undefined {
  const items = sum(table.flat())
  if (items === 0) return undefined
  const rows = table.map((row) => sum(row) / items)
  const columns = table.map((_, j) => sum(table.map((row) => row[j]!)) / items)
  const agreed = sum(table.map((row, i) => row[i]!)) / items
  const byChance = sum(rows.map((share, i) => share * columns[i]!))
  if (byChance >= 1) return undefined
  const kappa = (agreed - byChance) / (1 - byChance)

  // The delta method: the variance, over the cells, of what one more item there would do to kappa.
  const pull = (i: number, j: number): number => Number(i === j) - (columns[i]! + rows[j]!) * (1 - kappa)
  const meanSquare = sum(table.flatMap((row, i) => row.map((count, j) => count * pull(i, j) ** 2))) / items
  const variance = Math.max(0, meanSquare - (kappa - byChance * (1 - kappa)) ** 2)
  return { kappa, standardError: Math.sqrt(variance / items) / (1 - byChance) }
}
