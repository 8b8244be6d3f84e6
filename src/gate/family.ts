import { bySlice, type Comparison } from './comparison.ts'
import { type RateTest, rateTest } from './rate-test.ts'
import { type ComparedSeries, isCompared, OVERALL, type Series } from './series.ts'

/** The slices' share of `alpha`. The single cases have the rest. */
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
  /** The enforced tests, each once. */
  enforced: RateTest[]
}

export function familyOf(comparisons: readonly Comparison[], alpha: number, paced: boolean): Family {
  const slices = sliceEntries(comparisons, paced)
  const cases = new Map<Series, RateTest>()
  for (const { series } of comparisons) {
    for (const one of series) if (isCompared(one)) cases.set(one, rateTest([one], paced))
  }
  const enforced = [
    ...shareOut(SLICE_SHARE * alpha, testsOf(slices)),
    ...shareOut((1 - SLICE_SHARE) * alpha, [...cases.values()]),
  ]
  return { slices, cases, enforced }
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
