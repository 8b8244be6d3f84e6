import type { RunRecord } from '../../domain/run.ts'
import type { Tally } from '../../domain/tally.ts'

/** One case's completed runs, or what was measured on them. */
export interface Sides<T = RunRecord[]> {
  tally: Tally
  base: T
  /**
   * The newest of `base`. A shift that was merged stays a minority of the pool for several jobs, and is not news to the
   * next pull request. It is needed only once something has moved.
   */
  recent(): T
  head: T
}

export type Side = 'base' | 'recent' | 'head'

export function on<T>(sides: Sides<T>, side: Side): T {
  return side === 'recent' ? sides.recent() : sides[side]
}

/** By slice: what `measure` makes of each side, in the cases where it finds something on both. */
export function measureSlices<T extends object>(
  slices: ReadonlyMap<string, Sides[]>,
  measure: (runs: readonly RunRecord[]) => T | undefined,
): Map<string, Sides<T>[]> {
  const measured = new Map<Sides, Sides<T> | undefined>()
  function once(sides: Sides): Sides<T> | undefined {
    if (measured.has(sides)) return measured.get(sides)
    const head = measure(sides.head)
    const base = head && measure(sides.base)
    const found = head && base && { tally: sides.tally, base, recent: () => measure(sides.recent()) ?? base, head }
    measured.set(sides, found)
    return found
  }

  const result = new Map<string, Sides<T>[]>()
  for (const [slice, cases] of slices) {
    const found = cases.map(once).filter((sides) => sides !== undefined)
    if (found.length > 0) result.set(slice, found)
  }
  return result
}

/** The metrics that have a value of this type on the head's side. */
export function metricNames(cases: readonly Sides[], type: 'number' | 'string'): string[] {
  const names = new Set<string>()
  for (const { head } of cases) {
    for (const { metrics } of head) for (const name in metrics) if (typeof metrics[name] === type) names.add(name)
  }
  return [...names]
}
