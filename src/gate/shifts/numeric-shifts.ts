import { ALL } from '../../domain/case.ts'
import type { Shift } from '../../domain/decision.ts'
import type { RunRecord } from '../../domain/run.ts'
import { mean, median, quantile, variance } from '../../stats/describe.ts'
import { exactTest } from '../../stats/exact-test.ts'
import { rankTest } from '../../stats/rank-test.ts'
import { LATENCY } from '../metric-test.ts'
import { type CaseRuns, measureSlices, type Side, type Sides } from './sides.ts'

type Cases = readonly Sides<number[]>[]
type Move = Pick<Shift, 'kind' | 'baseline' | 'current'> & { p_value: number }

/** The least that is worth reporting: a ratio, and a difference in the metric's own unit. */
interface Margin {
  ratio: number
  difference: number
}

/** The ratio by which a slice must outdo the suite's move to be told apart from it. */
export const BEYOND_THE_SUITE = 1.25
const LEVEL: Margin = { ratio: 1.15, difference: 0 }
// The two sides ran on different machines at different hours, and the first runs of a job start cold.
const LATENCY_LEVEL: Margin = { ratio: 1.5, difference: 100 }
const LATENCY_TAIL: Margin = { ratio: 2, difference: 500 }
const SPREAD_RATIO = 1.5
/** A spread below this share of the typical value is no spread to speak of. */
const SMALLEST_SPREAD = 0.1
/** Each metric has up to five one-sided tests: its level and its tail in both directions, and a wider spread. */
const TESTS_PER_METRIC = 5

export function numericShifts(metric: string, slices: ReadonlyMap<string, CaseRuns[]>, level: number): Shift[] {
  const measured = measureSlices(slices, (runs) => valuesOf(runs, metric))
  const isSignificant = (move: Move | undefined): move is Move =>
    move !== undefined && move.p_value <= level / TESTS_PER_METRIC
  return [...measured].flatMap(([slice, cases]) => {
    const isLatency = metric === LATENCY
    const moves = [levelMove(cases, isLatency), isLatency ? tailMove(cases) : undefined].filter(isSignificant)
    // Values that grow usually spread out in step, which says nothing more.
    if (moves.length === 0) moves.push(...[spreadMove(cases, isLatency)].filter(isSignificant))
    if (moves.length === 0) return []
    const own = isLatency ? moves.filter((move) => !isSharedByOthers(move, cases, measured.get(ALL)!)) : moves
    const histogram = histogramOf(valuesOn(cases, 'base'), valuesOn(cases, 'head'))
    return own.map((move) => ({ metric, slice, ...move, histogram }))
  })
}

/** Load slows all cases of a job alike, and can lift one slice over the margin that the suite stays under. */
function isSharedByOthers({ kind, baseline, current }: Move, cases: Cases, all: Cases): boolean {
  if (kind !== 'level' || cases.length === all.length) return false
  const inSlice = new Set(cases)
  const others = all.filter((sides) => !inSlice.has(sides))
  const [before, now] = [typicalOn(others, 'base', median), typicalOn(others, 'head', median)]
  return (
    now > before === current > baseline &&
    ratioOf(baseline, current) <= BEYOND_THE_SUITE * ratioOf(before, now) &&
    Math.abs(now - before) >= LATENCY_LEVEL.difference
  )
}

function typicalOn(cases: Cases, side: Side, typical: (values: readonly number[]) => number): number {
  return typical(cases.map((sides) => typical(sides[side])))
}

function valuesOf(runs: readonly RunRecord[], metric: string): number[] | undefined {
  const values: number[] = []
  for (const { metrics } of runs) {
    const value = metrics[metric]
    if (typeof value === 'number' && Number.isFinite(value)) values.push(value)
  }
  return values.length > 0 ? values : undefined
}

function valuesOn(cases: Cases, side: Side): number[] {
  const values: number[] = []
  for (const sides of cases) for (const value of sides[side]) values.push(value)
  return values
}

/** The larger over the smaller, in size; infinite across zero. */
export function ratioOf(a: number, b: number): number {
  if (a === b) return 1
  return a * b <= 0 ? Infinity : Math.max(a / b, b / a)
}

/** Sizes come before tests, since they are cheap and rule out nearly everything. */
function sizeOf(summary: (side: Side) => number, margin: Margin): { baseline: number; current: number } | undefined {
  const current = summary('head')
  const isFarFrom = (old: number): boolean =>
    ratioOf(old, current) >= margin.ratio && Math.abs(current - old) >= margin.difference
  const baseline = summary('base')
  return isFarFrom(baseline) && isFarFrom(summary('recent')) ? { baseline, current } : undefined
}

function levelMove(cases: Cases, isLatency: boolean): Move | undefined {
  const typical = isLatency ? median : mean
  const size = sizeOf((side) => typicalOn(cases, side, typical), isLatency ? LATENCY_LEVEL : LEVEL)
  if (!size) return undefined
  const { higher, lower } = rankTest(cases)
  return { kind: 'level', ...size, p_value: size.current > size.baseline ? higher : lower }
}

function tailMove(cases: Cases): Move | undefined {
  const size = sizeOf((side) => quantile(valuesOn(cases, side), 0.95), LATENCY_TAIL)
  if (!size) return undefined
  // A threshold taken from both sides together does not depend on which run is on which, so the test stays exact.
  const threshold = quantile([...valuesOn(cases, 'base'), ...valuesOn(cases, 'head')], 0.95)
  const quick = (values: number[]): { passed: number; runs: number } => {
    return { passed: values.filter((value) => value < threshold).length, runs: values.length }
  }
  const { worse, better } = exactTest(cases.map(({ base, head }) => ({ base: quick(base), head: quick(head) })))
  return { kind: 'tail', ...size, p_value: size.current > size.baseline ? worse : better }
}

/** The spread is the standard deviation between the runs of one case. */
function spreadMove(allCases: Cases, isLatency: boolean): Move | undefined {
  const cases = allCases.filter(({ base, head }) => base.length > 1 && head.length > 1)
  if (cases.length === 0) return undefined
  const spread = (side: Side): number =>
    Math.sqrt(mean(cases.map((sides) => variance(sides[side].length > 1 ? sides[side] : sides.base))))
  const size = sizeOf(spread, { ratio: SPREAD_RATIO, difference: isLatency ? LATENCY_TAIL.difference : 0 })
  if (!size || size.current < size.baseline) return undefined
  if (size.current < SMALLEST_SPREAD * Math.abs(mean(cases.map(({ head }) => mean(head))))) return undefined

  const distances = cases.map(({ base, head }) => {
    const centre = median([...base, ...head])
    const distance = (value: number): number => Math.abs(value - centre)
    return { base: base.map(distance), head: head.map(distance) }
  })
  return { kind: 'spread', ...size, p_value: rankTest(distances).higher }
}

const MOST_BINS = 12

/** Both sides on common edges. The outer bins take in the extremes, so that one outlier does not flatten the rest. */
function histogramOf(base: readonly number[], head: readonly number[]): NonNullable<Shift['histogram']> {
  const low = Math.min(quantile(base, 0.01), quantile(head, 0.01))
  const high = Math.max(quantile(base, 0.99), quantile(head, 0.99))
  const isWhole = base.every(Number.isInteger) && head.every(Number.isInteger)
  const start = isWhole ? Math.floor(low) : low
  const range = isWhole ? Math.ceil(high) + 1 - start : high - low || 1
  const width = isWhole ? Math.ceil(range / MOST_BINS) : range / MOST_BINS
  const bins = isWhole ? Math.ceil(range / width) : MOST_BINS

  function countsOf(values: readonly number[]): number[] {
    const counts = Array.from({ length: bins }, () => 0)
    for (const value of values) counts[Math.max(0, Math.min(bins - 1, Math.floor((value - start) / width)))]!++
    return counts
  }
  const edges = Array.from({ length: bins + 1 }, (_, index) => start + index * width)
  return { edges, baseline: countsOf(base), current: countsOf(head) }
}
