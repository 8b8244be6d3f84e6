import type { PooledCase } from '../domain/baseline.ts'
import type { RunRecord } from '../domain/run.ts'
import { isRepeat, type Tally } from '../domain/tally.ts'
import type { Counts } from '../stats/counts.ts'
import { planOf, type RunPlan } from './planned-runs.ts'

/** The name of the rate "every distributional property held". */
export const OVERALL = '*'

/** One case's runs, seen through one property or through several that must all hold. */
export interface Series {
  tally: Tally
  plan: RunPlan
  ids: string[]
  enforced: boolean
  /** The runs that the base will have if the test stays open, where it is still being run. */
  plannedBase?: number
  /** Absent if the baseline has no comparable run. */
  readonly base: Counts | undefined
  /** The last count of the tally, which grows from round to round. */
  head: Counts
  countedRuns: number
}

export interface ComparedSeries extends Series {
  readonly base: Counts
}

export function isCompared(series: Series): series is ComparedSeries {
  return series.base !== undefined
}

/** While the base is still being run, `pooled.runs` is replaced by a longer list from round to round. */
export function seriesOf(tally: Tally, ids: string[], enforced: boolean, pooled?: PooledCase): Series {
  let counted: { of: readonly RunRecord[]; base: Counts } | undefined
  return {
    tally,
    plan: planOf(tally.case),
    ids,
    enforced,
    plannedBase: pooled?.growsTo,
    head: { passed: 0, runs: 0 },
    countedRuns: 0,
    get base() {
      if (!pooled) return undefined
      if (counted?.of !== pooled.runs)
        counted = { of: pooled.runs, base: countRuns(withOutcomes(pooled.runs, ids), ids) }
      if (counted.base.runs === 0) return undefined
      // Repeats are the base's own runs, so they stand beside themselves.
      return isRepeat(tally) && headCounts(this).runs > 0 ? headCounts(this) : counted.base
    },
  }
}

export function headCounts(series: Series): Counts {
  if (series.countedRuns !== series.tally.runs.length) {
    series.head = countRuns(series.tally.runs, series.ids)
    series.countedRuns = series.tally.runs.length
  }
  return series.head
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
