import type { MetricRow } from '../domain/decision.ts'
import { isObject } from '../domain/json.ts'
import { ownValue } from '../domain/own-value.ts'
import type { RunRecord } from '../domain/run.ts'
import { JUDGE_LEVELS, type MetricLimit, type Suite } from '../domain/suite.ts'
import type { Tally } from '../domain/tally.ts'
import { atMost } from '../stats/at-most.ts'
import { mean, sum } from '../stats/describe.ts'
import { rankTest } from '../stats/rank-test.ts'
import { bySlice, type Comparison } from './comparison.ts'
import { mostRuns } from './planned-runs.ts'
import { isInDoubt } from './rate-test.ts'

export const LATENCY = 'latency_ms'

/** One entry of `gate.metrics`, on the cases of one slice. */
export interface MetricTest {
  metric: string
  slice: string
  limit: MetricLimit
  cases: Comparison[]
  valueOf(this: void, run: RunRecord): number | undefined
  paced: boolean
  level: number
  closed: boolean
}

/** A case is in a test if the base has values of it. Latency depends on the hour, so those must be of this job. */
export function metricTests(suite: Suite, comparisons: readonly Comparison[], paced: boolean): MetricTest[] {
  return Object.entries(suite.gate.metrics).flatMap(([metric, limit]) => {
    const valueOf = readerOf(suite, metric)
    const compared = comparisons.filter(
      ({ pooled }) => pooled?.runs.some((run) => valueOf(run) !== undefined) && (metric !== LATENCY || pooled.today),
    )
    return [...bySlice(compared)]
      .filter(([, cases], index) => cases.length > 0 && (index === 0 || cases.length < compared.length))
      .map(([slice, cases]) => ({ metric, slice, limit, cases, valueOf, paced, level: 0, closed: false }))
  })
}

/** A judge's three levels count as 0, 0.5 and 1. */
export function readerOf({ metrics }: Suite, metric: string): MetricTest['valueOf'] {
  const spec = ownValue(metrics, metric)
  const levels = isObject(spec) && spec.judge ? ((spec.levels as string[] | undefined) ?? JUDGE_LEVELS) : []
  return (run) => {
    const value = ownValue(run.metrics, metric)
    if (typeof value !== 'string') return value
    return levels.includes(value) ? levels.indexOf(value) / (levels.length - 1) : undefined
  }
}

/** The cases that the test wants more runs of. A move of under half the limit is not worth them. */
export function casesInDoubt(test: MetricTest): Tally[] {
  const reading = readMetric(test)
  test.closed = !isInDoubt(test, reading) || reading.move < test.limit.by / 2
  return test.closed ? [] : reading.tallies
}

export function metricRow(test: MetricTest, accepted: number | undefined): MetricRow {
  const { metric, slice, limit, level } = test
  const { worse, move, made, planned, baseline, current, runs } = readMetric(test)
  const hasMoved = atMost(worse, level) && atMost(limit.by, move)
  const status = !hasMoved ? 'steady' : made < planned ? 'inconclusive' : 'regressed'
  const blocks = status === 'regressed' && (accepted === undefined || atMost(accepted + limit.by, move))
  return { metric, slice, limit, baseline, current, move, runs, p_value: worse, status, blocks }
}

function readMetric({ cases, valueOf, limit, paced }: MetricTest) {
  const valuesOf = (runs: readonly RunRecord[]): number[] => runs.flatMap((run) => valueOf(run) ?? [])
  const sides = cases.flatMap(({ tally, pooled }) => {
    const [base, head] = [valuesOf(pooled!.runs), valuesOf(tally.runs)]
    const repeats = (run: RunRecord): boolean =>
      run.reused?.whole === true &&
      pooled!.runs.some((old) => old.id === run.reused!.of && valueOf(old) === valueOf(run))
    // Runs that only repeat the base's are known not to differ.
    const isRepeat = tally.runs.every(repeats)
    return base.length > 0 && head.length > 0 ? [{ tally, base, head: isRepeat ? base : head, isRepeat }] : []
  })
  const fresh = sides.filter(({ isRepeat }) => !isRepeat)
  const tallies = fresh.map(({ tally }) => tally)
  const baseline = mean(sides.map(({ base }) => mean(base))) || 0
  const current = mean(sides.map(({ head }) => mean(head))) || 0
  const moved = limit.way === 'rise' ? current - baseline : baseline - current
  const made = sum(tallies.map(({ runs }) => runs.length))
  return {
    tallies,
    baseline,
    current,
    worse: rankTest(fresh)[limit.way === 'rise' ? 'higher' : 'lower'],
    move: limit.relative ? moved / Math.max(Math.abs(baseline), 1e-12) : moved,
    runs: sum(sides.map(({ tally }) => valuesOf(tally.runs).length)),
    made,
    planned: paced ? sum(tallies.map(mostRuns)) : made,
  }
}
