import { ALL } from '../../domain/case.ts'
import type { Shift } from '../../domain/decision.ts'
import type { RunRecord } from '../../domain/run.ts'
import type { Counts } from '../../stats/counts.ts'
import { exactTest, type Tails } from '../../stats/exact-test.ts'
import { type CaseRuns, measureSlices, metricNames, type Side, type Sides } from './sides.ts'

export interface CategoryMetric {
  name: string
  /** The category that a run is in, or several for `tool`. Undefined if the run does not say. */
  of(run: RunRecord): string | readonly string[] | undefined
}

/** How many of a case's runs are in each category. */
interface Census {
  runs: number
  counts: Map<string, number>
}

type Cases = readonly Sides<Census>[]

const NO_TOOL = '(none)'
const MOST_PER_METRIC = 3
/** A share must move by this much; a rare one, such as refusals, may instead double by the smaller step. */
const SMALLEST_MOVE = 0.1
const SMALLEST_RARE_MOVE = 0.02
/** With fewer pooled runs than this, most things are new. */
const FEWEST_FOR_NOVELTY = 20

const OF_THE_TRACE: CategoryMetric[] = [
  { name: 'route', of: ({ route }) => route && (route.length > 1 ? route.join(' → ') : (route[0] ?? NO_TOOL)) },
  { name: 'first_tool', of: ({ route }) => route && (route[0] ?? NO_TOOL) },
  { name: 'tool', of: ({ route }) => route },
]

export function categoryMetrics(cases: readonly CaseRuns[]): CategoryMetric[] {
  const own = metricNames(cases, 'string').map((name) => ({
    name,
    of: ({ metrics }: RunRecord) => (typeof metrics[name] === 'string' ? metrics[name] : undefined),
  }))
  const hasTraces = cases.some(({ head }) => head.some(({ route }) => route))
  return hasTraces ? [...OF_THE_TRACE, ...own] : own
}

export function categoryShifts(
  metric: CategoryMetric,
  slices: ReadonlyMap<string, CaseRuns[]>,
  level: number,
): Shift[] {
  const measured = measureSlices(slices, (runs) => censusOf(runs, metric))
  return [
    ...[...measured].flatMap(([slice, cases]) => movedShares(metric.name, slice, cases, level)),
    ...newCategories(metric.name, measured.get(ALL) ?? [], level),
  ]
}

function censusOf(runs: readonly RunRecord[], metric: CategoryMetric): Census | undefined {
  const census: Census = { runs: 0, counts: new Map() }
  for (const run of runs) {
    const found = metric.of(run)
    if (found === undefined) continue
    census.runs++
    if (typeof found === 'string') addOne(census.counts, found)
    else for (const category of found.length > 1 ? new Set(found) : found) addOne(census.counts, category)
  }
  return census.runs > 0 ? census : undefined
}

function addOne(counts: Map<string, number>, category: string): void {
  counts.set(category, (counts.get(category) ?? 0) + 1)
}

/** Every category is tested in both directions: picking one by its share in the baseline would raise false alarms. */
function movedShares(metric: string, slice: string, cases: Cases, level: number): Shift[] {
  const [base, head] = [sharesOn(cases, 'base'), sharesOn(cases, 'head')]
  let recent: Map<string, number> | undefined
  const categories = [...new Set([...base.keys(), ...head.keys()])]
  const shifts = categories.flatMap((category) => {
    const [baseline, current] = [base.get(category) ?? 0, head.get(category) ?? 0]
    if (!isFar(baseline, current)) return []
    recent ??= sharesOn(cases, 'recent')
    if (!isFar(recent.get(category) ?? 0, current)) return []
    const { worse, better } = testOf(cases, category)
    const p = current > baseline ? worse : better
    if (p > level / (2 * categories.length)) return []
    const counts = countsOf(cases, category)
    return [{ metric, slice, kind: 'share' as const, category, baseline, current, p_value: p, counts }]
  })
  // Of two categories that exclude each other, one tells the whole story.
  const isEitherOr = categories.length === 2 && metric !== 'tool' && shifts.length === 2
  return shifts
    .filter(({ baseline, current }) => !isEitherOr || current > baseline)
    .toSorted((a, b) => Math.abs(b.current - b.baseline) - Math.abs(a.current - a.baseline))
    .slice(0, MOST_PER_METRIC)
}

/**
 * Categories that no pooled run has. Those that the pool saw just once tell how often an unseen one turns up by chance
 * (Good and Turing). If it has none, one run is news; otherwise the new category must be significant.
 */
function newCategories(metric: string, cases: Cases, level: number): Shift[] {
  const seen = new Map<string, number>()
  for (const { base } of cases) base.counts.forEach((count, name) => seen.set(name, (seen.get(name) ?? 0) + count))
  const pooledRuns = cases.reduce((sum, { base }) => sum + base.runs, 0)
  const isSettled = pooledRuns >= FEWEST_FOR_NOVELTY && ![...seen.values()].includes(1)
  const unseen = [...sharesOn(cases, 'head')].filter(([category]) => !seen.has(category))
  return unseen
    .toSorted(([, a], [, b]) => b - a)
    .slice(0, MOST_PER_METRIC)
    .flatMap(([category, current]): Shift[] => {
      const p = testOf(cases, category).worse
      if (!isSettled && p > level / (seen.size + unseen.length)) return []
      const counts = countsOf(cases, category)
      return [{ metric, slice: ALL, kind: 'new_category', category, baseline: 0, current, p_value: p, counts }]
    })
}

/** By category: the mean over the cases of the share of their runs that are in it. */
function sharesOn(cases: Cases, side: Side): Map<string, number> {
  const sums = new Map<string, number>()
  for (const sides of cases) {
    const { runs, counts } = sides[side]
    counts.forEach((count, category) => sums.set(category, (sums.get(category) ?? 0) + count / runs))
  }
  return new Map(Array.from(sums, ([category, sum]) => [category, sum / cases.length]))
}

function countsOf(cases: Cases, category: string): Shift['counts'] {
  const countOn = (side: Side): { in_category: number; runs: number } => ({
    in_category: cases.reduce((sum, sides) => sum + (sides[side].counts.get(category) ?? 0), 0),
    runs: cases.reduce((sum, sides) => sum + sides[side].runs, 0),
  })
  return { baseline: countOn('base'), current: countOn('head') }
}

function isFar(a: number, b: number): boolean {
  const move = Math.abs(a - b) + 1e-9
  return move >= SMALLEST_MOVE || (move >= SMALLEST_RARE_MOVE && move >= Math.min(a, b))
}

/** Being in the category stands for failing, so `worse` is the p-value for a rise. */
function testOf(cases: Cases, category: string): Tails {
  const outside = ({ runs, counts }: Census): Counts => ({ passed: runs - (counts.get(category) ?? 0), runs })
  return exactTest(cases.map(({ base, head }) => ({ base: outside(base), head: outside(head) })))
}
