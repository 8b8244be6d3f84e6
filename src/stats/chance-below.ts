import { binomialMass } from './binomial.ts'
import { convolveAll, convolveCopies, type Distribution, tailsAt, trimmed } from './convolve.ts'
import { normalTail } from './normal.ts'

/** A case that passes with this chance, run this many times. */
export interface Coin {
  rate: number
  runs: number
}

/** With unequal runs, the exact sum needs a common denominator; past this one it is approximated. */
const LARGEST_DENOMINATOR = 120

/** The chance that the mean of the cases' observed rates comes out below `floor`. */
export function chanceBelow(cases: readonly Coin[], floor: number): number {
  const runCounts = [...new Set(cases.map(({ runs }) => runs))]
  const denominator = runCounts.length === 1 ? runCounts[0] : commonDenominator(runCounts)
  if (denominator === undefined) return approximately(cases, floor)

  const kinds = new Map<string, { coin: Coin; count: number }>()
  for (const coin of cases) {
    const key = `${coin.rate}/${coin.runs}`
    kinds.set(key, { coin, count: (kinds.get(key)?.count ?? 0) + 1 })
  }
  const sums = Array.from(kinds.values(), ({ coin, count }) => convolveCopies(scaled(coin, denominator), count))
  const needed = Math.ceil(floor * cases.length * denominator * (1 - 1e-9))
  return tailsAt(convolveAll(sums), needed - 1).atMost
}

function commonDenominator(runCounts: readonly number[]): number | undefined {
  for (let candidate = 1; candidate <= LARGEST_DENOMINATOR; candidate++) {
    if (runCounts.every((runs) => candidate % runs === 0)) return candidate
  }
  return undefined
}

function scaled({ rate, runs }: Coin, denominator: number): Distribution {
  const mass = new Float64Array(denominator + 1)
  for (let passed = 0; passed <= runs; passed++) mass[(passed * denominator) / runs] = binomialMass(passed, runs, rate)
  return trimmed(0, mass)
}

function approximately(cases: readonly Coin[], floor: number): number {
  const margin = cases.reduce((sum, { rate }) => sum + rate - floor, 0)
  const variance = cases.reduce((sum, { rate, runs }) => sum + (rate * (1 - rate)) / runs, 0)
  if (variance === 0) return margin < -1e-9 ? 1 : 0
  return normalTail(margin / Math.sqrt(variance))
}
