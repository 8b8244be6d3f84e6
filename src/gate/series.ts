import type { PooledCase } from '../domain/baseline.ts'
import type { RunRecord } from '../domain/run.ts'
import { isRepeat, type Tally } from '../domain/tally.ts'
import type { Counts } from '../stats/counts.ts'
import { planOf, type RunPlan } from './planned-runs.ts'

/** The name of the rate "every distributional property held". */
export const OVERALL = '*'

/** One case's runs, seen through one property or through several that must all hold. */
export class Series {
  readonly tally: Tally
  readonly plan: RunPlan
  readonly ids: string[]
  readonly enforced: boolean
  /** The runs that the base will have if the test stays open, where it is still being run. */
  readonly plannedBase: number | undefined
  /** While the base is still being run, its `runs` are replaced by a longer list from round to round. */
  readonly #pooled: PooledCase | undefined
  #base: { of: readonly RunRecord[]; counts: Counts } | undefined
  #head: { runs: number; counts: Counts } | undefined

  constructor(tally: Tally, ids: string[], enforced: boolean, pooled?: PooledCase) {
    this.tally = tally
    this.plan = planOf(tally.case)
    this.ids = ids
    this.enforced = enforced
    this.plannedBase = pooled?.growsTo
    this.#pooled = pooled
  }

  /** Absent if the baseline has no comparable run. */
  get base(): Counts | undefined {
    if (!this.#pooled) return undefined
    const { runs } = this.#pooled
    if (this.#base?.of !== runs) this.#base = { of: runs, counts: countRuns(withOutcomes(runs, this.ids), this.ids) }
    if (this.#base.counts.runs === 0) return undefined
    // Repeats are the base's own runs, so they stand beside themselves.
    return isRepeat(this.tally) && this.head.runs > 0 ? this.head : this.#base.counts
  }

  get head(): Counts {
    const { runs } = this.tally
    if (this.#head?.runs !== runs.length) this.#head = { runs: runs.length, counts: countRuns(runs, this.ids) }
    return this.#head.counts
  }
}

export interface ComparedSeries extends Series {
  readonly base: Counts
}

export function isCompared(series: Series): series is ComparedSeries {
  return series.base !== undefined
}

/** A run fails if any of the properties failed, and passes only if all passed. Otherwise it is out of the rate. */
export function countRuns(runs: readonly RunRecord[], ids: readonly string[]): Counts {
  let passed = 0
  let failed = 0
  for (const { outcomes } of runs) {
    let passes = 0
    let fails = 0
    for (const id of ids) {
      const status = outcomes[id]
      if (status === 'pass') passes++
      else if (status === 'fail') fails++
    }
    if (fails > 0) failed++
    else if (passes === ids.length) passed++
  }
  return { passed, runs: passed + failed }
}

/**
 * Leaves out the pooled runs from before one of the properties was added. They could fail but never pass, which would
 * lower the baseline and hide a regression.
 */
export function withOutcomes(runs: readonly RunRecord[], ids: readonly string[]): readonly RunRecord[] {
  if (ids.length === 1) return runs
  return runs.filter(({ outcomes }) => ids.every((id) => typeof outcomes[id] === 'string'))
}
