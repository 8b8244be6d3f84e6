import type { Stratum } from './counts.ts'

/** How a case's failures would divide between the sides if nothing had changed. */
export interface Hypergeometric {
  /** The fewest failures that the head can have. Entry `i` of the lists is for `fewest + i`. */
  fewest: number
  mass: number[]
  /** Stays exact where `mass` underflows. */
  logMass: number[]
}

const LARGEST_KEPT = 128
const kept = new Map<number, Hypergeometric>()

/** Cases with few runs that have the same totals get the same object. */
export function hypergeometric({ base, head }: Stratum): Hypergeometric {
  const failures = base.runs - base.passed + head.runs - head.passed
  if (base.runs + head.runs >= LARGEST_KEPT) return compute(base.runs, head.runs, failures)
  const key = (base.runs * LARGEST_KEPT + head.runs) * LARGEST_KEPT + failures
  const known = kept.get(key)
  if (known) return known
  const computed = compute(base.runs, head.runs, failures)
  kept.set(key, computed)
  return computed
}

// Ratios of neighbours, outwards from the mode: factorials of thousands of runs would cost several digits.
function compute(baseRuns: number, headRuns: number, failures: number): Hypergeometric {
  const fewest = Math.max(0, failures - baseRuns)
  const most = Math.min(failures, headRuns)
  const mode = Math.floor(((headRuns + 1) * (failures + 1)) / (baseRuns + headRuns + 2))
  const logStepUp = (x: number): number =>
    Math.log(((failures - x) * (headRuns - x)) / ((x + 1) * (baseRuns - failures + x + 1)))

  const logs = Array.from({ length: most - fewest + 1 }, () => 0)
  for (let x = mode; x < most; x++) logs[x + 1 - fewest] = logs[x - fewest]! + logStepUp(x)
  for (let x = mode; x > fewest; x--) logs[x - 1 - fewest] = logs[x - fewest]! - logStepUp(x - 1)

  const logTotal = Math.log(logs.reduce((sum, log) => sum + Math.exp(log), 0))
  const logMass = logs.map((log) => log - logTotal)
  return { fewest, mass: logMass.map(Math.exp), logMass }
}
