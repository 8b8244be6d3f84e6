import { tailsAt } from './convolve.ts'
import type { Stratum } from './counts.ts'
import { type Hypergeometric, hypergeometric } from './hypergeometric.ts'
import { type Term, tiltedTails } from './tilted-tails.ts'

/** One-sided p-values, each including the outcome that was seen. */
export interface Tails {
  /** For "the head fails more often". */
  worse: number
  better: number
}

/** Up to this many possible totals, the plain convolution is the quicker one. */
const PLAIN_WIDTH = 400

/**
 * The exact stratified test. If nothing changed, the head's share of each case's failures is hypergeometric, whatever
 * the case's true rate; the p-values are the tails of their sum. For one case this is Fisher's test.
 */
export function exactTest(strata: readonly Stratum[]): Tails {
  const { parts, observed, width } = informative(strata)
  if (parts.length === 0) return { worse: 1, better: 1 }

  const tails =
    width <= PLAIN_WIDTH
      ? tailsAt({ start: 0, mass: plainSum(parts) }, observed)
      : tiltedTails(termsOf(parts), observed)
  return { worse: observed === 0 ? 1 : tails.atLeast, better: observed === width - 1 ? 1 : tails.atMost }
}

/** The p-value for "the head fails more often than the base". */
export function exactP(strata: readonly Stratum[]): number {
  return exactTest(strata).worse
}

/** The cases whose failures could have divided otherwise. `observed` counts from the fewest that the head could have. */
function informative(strata: readonly Stratum[]): { parts: Hypergeometric[]; observed: number; width: number } {
  const found = { parts: [] as Hypergeometric[], observed: 0, width: 1 }
  for (const stratum of strata) {
    const part = hypergeometric(stratum)
    if (part.mass.length === 1) continue
    found.parts.push(part)
    found.observed += stratum.head.runs - stratum.head.passed - part.fewest
    found.width += part.mass.length - 1
  }
  return found
}

function plainSum(parts: readonly Hypergeometric[]): number[] {
  if (parts.length === 1) return parts[0]!.mass
  const sum = [1]
  for (const { mass } of parts) {
    const filled = sum.length
    for (let x = 1; x < mass.length; x++) sum.push(0)
    // From the top down, so that each entry is read before it is overwritten.
    for (let y = filled - 1; y >= 0; y--) {
      const weight = sum[y]!
      sum[y] = weight * mass[0]!
      for (let x = 1; x < mass.length; x++) sum[y + x]! += weight * mass[x]!
    }
  }
  return sum
}

function termsOf(parts: readonly Hypergeometric[]): Term[] {
  const counts = new Map<Hypergeometric, number>()
  for (const part of parts) counts.set(part, (counts.get(part) ?? 0) + 1)
  return Array.from(counts, ([{ logMass }, count]) => ({ logMass, count }))
}
