import { atMost } from './at-most.ts'
import type { Counts } from './counts.ts'
import { hypergeometric } from './hypergeometric.ts'

/** Fisher's two-sided test of two rates: the total chance of the tables that are no likelier than this one. */
export function fisherTwoSided(a: Counts, b: Counts): number {
  const { fewest, mass } = hypergeometric({ base: a, head: b })
  const seen = mass[b.runs - b.passed - fewest]!
  const total = mass.reduce((sum, chance) => (atMost(chance, seen) ? sum + chance : sum), 0)
  return Math.min(1, total)
}
