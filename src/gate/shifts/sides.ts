import { ALL } from '../../domain/case.ts'
import type { RunRecord } from '../../domain/run.ts'
import type { Tally } from '../../domain/tally.ts'

/** One case's completed runs, or what was measured on them. */
export interface Sides<T> {
  readonly base: T
  /**
   * The newest of `base`. A shift that was merged stays a minority of the pool for several jobs, and is not news to the
   * next pull request.
   */
  readonly recent: T
  readonly head: T
}

export type Side = keyof Sides<unknown>

export interface CaseRuns extends Sides<RunRecord[]> {
  tally: Tally
  /** Its place in the slice `all`. */
  index: number
}

type Measure<T> = (runs: readonly RunRecord[]) => T | undefined

/** The recent side is measured only on demand, since it matters only once something has moved. */
class Measured<T> implements Sides<T> {
  constructor(
    readonly base: T,
    readonly head: T,
    private readonly recentRuns: RunRecord[],
    private readonly measure: Measure<T>,
  ) {}

  get recent(): T {
    return this.measure(this.recentRuns) ?? this.base
  }
}

/** By slice: what `measure` makes of each side, in the cases where it finds something on both. */
export function measureSlices<T extends object>(
  slices: ReadonlyMap<string, CaseRuns[]>,
  measure: Measure<T>,
): Map<string, Sides<T>[]> {
  const measured = (slices.get(ALL) ?? []).map((runs) => {
    const head = measure(runs.head)
    const base = head && measure(runs.base)
    return head && base && new Measured(base, head, runs.recent, measure)
  })
  const result = new Map<string, Sides<T>[]>()
  for (const [slice, cases] of slices) {
    const found = cases.map(({ index }) => measured[index]).filter((sides) => sides !== undefined)
    if (found.length > 0) result.set(slice, found)
  }
  return result
}

/** The metrics that have a value of this type on the head's side. */
export function metricNames(cases: readonly CaseRuns[], type: 'number' | 'string'): string[] {
  const names = new Set<string>()
  for (const { head } of cases) {
    for (const { metrics } of head) for (const name in metrics) if (typeof metrics[name] === type) names.add(name)
  }
  return [...names]
}
