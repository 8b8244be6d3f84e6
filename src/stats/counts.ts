export interface Counts {
  passed: number
  runs: number
}

/** One case on both sides of a comparison. */
export interface Stratum {
  base: Counts
  head: Counts
}

export type Interval = [lower: number, upper: number]

/** Several cases' counts, with the mean of their rates. */
export interface MeanRate extends Counts {
  rate: number
  /** The size of a plain sample whose rate would be as precise. */
  effectiveRuns: number
}

/** Each case weighs the same, however many runs it has. Cases without runs are left out. */
export function meanRate(cases: readonly Counts[]): MeanRate | undefined {
  let passed = 0
  let runs = 0
  let counted = 0
  let rates = 0
  let inverseRuns = 0
  for (const counts of cases) {
    if (counts.runs === 0) continue
    passed += counts.passed
    runs += counts.runs
    counted++
    rates += counts.passed / counts.runs
    inverseRuns += 1 / counts.runs
  }
  if (counted === 0) return undefined
  return { passed, runs, rate: rates / counted, effectiveRuns: counted ** 2 / inverseRuns }
}

/** The mean of the cases' drops, over those that have runs on both sides. */
export function meanDrop(strata: readonly Stratum[]): number {
  const paired = strata.filter(({ base, head }) => base.runs > 0 && head.runs > 0)
  const total = paired.reduce((sum, { base, head }) => sum + (base.passed / base.runs - head.passed / head.runs), 0)
  return total / Math.max(1, paired.length)
}
