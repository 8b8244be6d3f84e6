import { groupBy } from '../domain/group-by.ts'
import type { Suite } from '../domain/suite.ts'
import { bySlice, type Comparison } from './comparison.ts'
import { type MetricTest, metricTests } from './metric-test.ts'
import { type RateTest, rateTest } from './rate-test.ts'
import { type ComparedSeries, isCompared, OVERALL, type Series } from './series.ts'

/** The share of `alpha` that `gate.metrics` takes, if it has any. */
const METRIC_SHARE = 0.25
/** The slices' share of the rest. The single cases have what is left. */
const SLICE_SHARE = 0.8

export interface SliceEntry {
  slice: string
  property: string
  /** Of all its cases, compared or not. */
  series: Series[]
  /** Entries over the same cases and outcomes share one. */
  test: RateTest | undefined
}

/** Every test of a job, with its level. It is fixed before the first run, which is what makes pacing valid. */
export interface Family {
  slices: SliceEntry[]
  cases: Map<Series, RateTest>
  /** Of the invariants that the base waives: each over its cases, and in each case. */
  waived: RateTest[]
  metrics: MetricTest[]
  /** The enforced tests of rates, each once. */
  enforced: RateTest[]
}

export function familyOf(
  suite: Suite,
  comparisons: readonly Comparison[],
  paced: boolean,
  waivedSeries: readonly ComparedSeries[] = [],
): Family {
  const slices = sliceEntries(comparisons, paced)
  const cases = new Map<Series, RateTest>()
  for (const { series } of comparisons) {
    for (const one of series) if (isCompared(one)) cases.set(one, rateTest([one], paced))
  }
  const waivedAlone = waivedSeries.map((one) => rateTest([one], paced))
  const waivedTogether = Array.from(groupBy(waivedSeries, ({ ids }) => ids[0]).values(), (all) => rateTest(all, paced))
  const metrics = metricTests(suite, comparisons, paced)
  for (const test of metrics) test.level = (METRIC_SHARE * suite.gate.alpha) / metrics.length
  const alpha = suite.gate.alpha * (metrics.length > 0 ? 1 - METRIC_SHARE : 1)
  const enforced = [
    ...shareOut(SLICE_SHARE * alpha, [...testsOf(slices), ...waivedTogether]),
    ...shareOut((1 - SLICE_SHARE) * alpha, [...cases.values(), ...waivedAlone]),
  ]
  return { slices, cases, waived: [...waivedTogether, ...waivedAlone], metrics, enforced }
}

export function testsOf(entries: readonly SliceEntry[]): RateTest[] {
  return [...new Set(entries.flatMap(({ test }) => test ?? []))]
}

/** Divides a false-block budget among the enforced tests, and returns them. The others are held to the same level. */
export function shareOut(budget: number, tests: readonly RateTest[]): RateTest[] {
  const enforced = tests.filter((test) => test.enforced)
  for (const test of tests) test.level = budget / Math.max(1, enforced.length)
  return enforced
}

export function sliceEntries(comparisons: readonly Comparison[], paced: boolean): SliceEntry[] {
  const testsByFirst = new Map<Series, RateTest[]>()
  function testOf(series: ComparedSeries[]): RateTest | undefined {
    if (!series[0]) return undefined
    const candidates = testsByFirst.get(series[0]) ?? []
    const same = candidates.find((test) => isSameList(test.series, series))
    if (same) return same
    const test = rateTest(series, paced)
    testsByFirst.set(series[0], [...candidates, test])
    return test
  }

  const entries: SliceEntry[] = []
  for (const [slice, members] of bySlice(comparisons)) {
    for (const [property, all] of byProperty(members)) {
      // Where only some cases enforce a property, the others must not move its test.
      const series = all.some(({ enforced }) => enforced) ? all.filter(({ enforced }) => enforced) : all
      if (series.length > 0) entries.push({ slice, property, series, test: testOf(series.filter(isCompared)) })
    }
  }
  return entries
}

function byProperty(members: readonly Comparison[]): Map<string, Series[]> {
  const overalls: Series[] = []
  const lists = new Map([[OVERALL, overalls]])
  for (const { overall, series } of members) {
    if (overall) overalls.push(overall)
    for (const one of series) {
      const list = lists.get(one.ids[0]!)
      if (list) list.push(one)
      else lists.set(one.ids[0]!, [one])
    }
  }
  return lists
}

function isSameList(a: readonly Series[], b: readonly Series[]): boolean {
  return a.length === b.length && a.every((series, index) => series === b[index])
}
