import type { Stratum } from './counts.ts'
import { mean, sum, variance } from './describe.ts'
import { hypergeometric } from './hypergeometric.ts'
import { normalTail } from './normal.ts'

/** The gains must exceed what chance gives by this many standard deviations. */
const LEAST_Z = 3

/**
 * A rewrite moves cases both ways, and pure harm has no gains. If the cases gained more than chance explains, this is
 * the variance of a case's true difference. Otherwise it is undefined.
 */
export function reshuffleVariance(strata: readonly Stratum[]): number | undefined {
  const gain = (difference: number): number => Math.max(difference, 0) ** 2
  const paired = strata.filter(isPaired)
  const chance = paired.map((stratum) => byChance(stratum, gain))
  const excess = sum(paired.map((stratum) => gain(differenceOf(stratum)))) - sum(chance.map((one) => one.mean))
  const spread = Math.sqrt(sum(chance.map((one) => one.variance)))
  return spread > 0 && excess > LEAST_Z * spread ? (2 * excess) / paired.length : undefined
}

/** The p-value for "these cases lost more than cases drawn from the reshuffle would", by the better of two tests. */
export function standsOutP(strata: readonly Stratum[], reshuffle: number): number {
  const paired = strata.filter(isPaired)
  const differences = paired.map(differenceOf)
  const ofRuns = sum(paired.map((stratum) => byChance(stratum, (difference) => difference).variance))
  const amidOthers = normalTail(-sum(differences) / Math.sqrt(ofRuns + paired.length * reshuffle))
  if (paired.length < 3) return amidOthers
  const error = Math.sqrt(variance(differences) / paired.length)
  return Math.min(amidOthers, studentTail(-mean(differences) / error, paired.length - 1))
}

export function differenceOf({ base, head }: Stratum): number {
  return head.passed / head.runs - base.passed / base.runs
}

function isPaired({ base, head }: Stratum): boolean {
  return base.runs > 0 && head.runs > 0
}

/** The mean and the variance of a function of the difference, if nothing changed. */
function byChance(stratum: Stratum, of: (difference: number) => number): { mean: number; variance: number } {
  const { base, head } = stratum
  const { mass, fewest } = hypergeometric(stratum)
  const failures = base.runs - base.passed + head.runs - head.passed
  let first = 0
  let second = 0
  for (const [index, chance] of mass.entries()) {
    const value = of((failures - fewest - index) / base.runs - (fewest + index) / head.runs)
    first += chance * value
    second += chance * value ** 2
  }
  return { mean: first, variance: Math.max(0, second - first ** 2) }
}

/** The upper tail of Student's t, by the finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4. */
export function studentTail(t: number, freedom: number): number {
  const angle = Math.atan(t / Math.sqrt(freedom))
  const isOdd = freedom % 2 === 1
  let series = 0
  for (let k = isOdd ? 1 : 0, term = isOdd ? Math.cos(angle) : 1; k <= freedom - 2; k += 2) {
    series += term
    term *= (Math.cos(angle) ** 2 * (k + 1)) / (k + 2)
  }
  const within = isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series
  return (1 - within) / 2
}
