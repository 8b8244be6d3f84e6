import { binomialAtMost } from './binomial.ts'
import { bisect } from './bisect.ts'
import type { Counts, Interval } from './counts.ts'
import { criticalZ } from './normal.ts'

/** Wilson's score interval for a rate. The counts need not be whole. */
export function wilson(passed: number, runs: number, confidence = 0.95): Interval {
  if (runs === 0) return [0, 1]
  const z = criticalZ((1 - confidence) / 2)
  const centre = (passed + (z * z) / 2) / (runs + z * z)
  const half = (z * Math.sqrt(Math.max(0, (passed * (runs - passed)) / runs) + (z * z) / 4)) / (runs + z * z)
  return [passed <= 0 ? 0 : centre - half, passed >= runs ? 1 : centre + half]
}

/** Newcombe's hybrid score interval for the rate of `head` less that of `base`. */
export function newcombe(base: Counts, head: Counts, confidence = 0.95): Interval {
  const baseRate = base.passed / base.runs
  const headRate = head.passed / head.runs
  const [baseLower, baseUpper] = wilson(base.passed, base.runs, confidence)
  const [headLower, headUpper] = wilson(head.passed, head.runs, confidence)
  const difference = headRate - baseRate
  return [
    difference - Math.hypot(headRate - headLower, baseUpper - baseRate),
    difference + Math.hypot(headUpper - headRate, baseRate - baseLower),
  ]
}

/** The exact one-sided upper bound on the rate of something seen `seen` times in `runs`. */
export function upperBound(seen: number, runs: number, confidence = 0.95): number {
  if (seen >= runs) return 1
  if (seen === 0) return -Math.expm1(Math.log(1 - confidence) / runs)
  return bisect((rate) => binomialAtMost(seen, runs, rate) <= 1 - confidence, 0, 1)
}
