import type { RunRecord } from '../../domain/run.ts'
import type { Tally } from '../../domain/tally.ts'

/** One case's completed runs, or what was measured on them. */
export interface Sides<T = RunRecord> {
  tally: Tally
  base: T[]
  /**
   * The newest of `base`. A shift that was merged stays a minority of the pool for several jobs, and is not news to the
   * next pull request.
   */
  recent: T[]
  head: T[]
}

/** By slice: what `measure` finds, in the cases that have it on both sides. Each case is measured once. */
export function measureSlices<T>(
  slices: ReadonlyMap<string, Sides[]>,
  measure: (run: RunRecord) => T | undefined,
): Map<string, Sides<T>[]> {
  const measured = new Map<Sides, Sides<T> | undefined>()
  function once(sides: Sides): Sides<T> | undefined {
    if (!measured.has(sides)) measured.set(sides, measureSides(sides, measure))
    return measured.get(sides)
  }
  const entries = Array.from(
    slices,
    ([slice, cases]) => [slice, cases.map(once).filter((one) => one !== undefined)] as const,
  )
  return new Map(entries.filter(([, cases]) => cases.length > 0))
}

export function measureSides<T>(sides: Sides, measure: (run: RunRecord) => T | undefined): Sides<T> | undefined {
  function valuesOf(runs: readonly RunRecord[]): T[] {
    const values: T[] = []
    for (const run of runs) {
      const value = measure(run)
      if (value !== undefined) values.push(value)
    }
    return values
  }
  const [base, recent, head] = [valuesOf(sides.base), valuesOf(sides.recent), valuesOf(sides.head)]
  if (base.length === 0 || head.length === 0) return undefined
  return { tally: sides.tally, base, recent: recent.length > 0 ? recent : base, head }
}

/** The metrics that have a value of this type on the head's side. */
export function metricNames(cases: readonly Sides[], type: 'number' | 'string'): string[] {
  const names = new Set<string>()
  for (const { head } of cases) {
    for (const { metrics } of head) for (const name in metrics) if (typeof metrics[name] === type) names.add(name)
  }
  return [...names]
}

export function valuesOn<T>(cases: readonly Sides<T>[], side: 'base' | 'recent' | 'head'): T[] {
  const values: T[] = []
  for (const sides of cases) for (const value of sides[side]) values.push(value)
  return values
}
