import type { Pool } from '../domain/baseline.ts'
import { ALL } from '../domain/case.ts'
import type { ComparedSide, FlippedCase, MetricSummary } from '../domain/comparison.ts'
import type { SliceRow } from '../domain/decision.ts'
import { isInvariant, isRated } from '../domain/property.ts'
import type { RunRecord } from '../domain/run.ts'
import type { Tally } from '../domain/tally.ts'
import type { Counts } from '../stats/counts.ts'
import { mean, median, quantile, sum, variance } from '../stats/describe.ts'
import { criticalZ } from '../stats/normal.ts'
import { rankTest } from '../stats/rank-test.ts'
import { compare } from './comparison.ts'
import { sliceEntries, testsOf } from './family.ts'
import { LATENCY } from './metric-test.ts'
import { checksOf, failuresIn } from './outcomes.ts'
import { sliceRows } from './rows/slice-rows.ts'
import { countRuns, OVERALL } from './series.ts'

// Several sides against the first, in both directions, under one `alpha`. Half of a side's share goes to its overall
// rate, which alone stops its sampling, and the rest to its slices, properties and metrics.

const LEAST_LATENCY_MS = 100

export interface Contender {
  name: string
  tallies: Tally[]
}

export interface ContestRules {
  alpha: number
  /** How many sides are held against the reference, and how often the runs are looked at. */
  rivals: number
  looks: number
  metrics: ReadonlyMap<string, (run: RunRecord) => number | undefined>
}

/** Without `reference`, the side is the reference itself. */
export function standingOf(side: Contender, reference: Contender | undefined, rules: ContestRules): ComparedSide {
  const { alpha, rivals, looks } = rules
  const tallies = side.tallies.map(withEverythingRated)
  const pool = reference && poolOf(reference.tallies)
  const comparisons = tallies.map((tally) => compare(tally, pool))
  const entries = sliceEntries(comparisons, false)
  const whole = entries.find(isWhole)?.test
  const tests = testsOf(entries)
  const eachWay = alpha / rivals / 2 / 2
  // The side may have stopped at any look, and the reference at any later one.
  const level = eachWay / ((looks * (looks + 1)) / 2) / Math.max(1, tests.length - 1 + rules.metrics.size)
  for (const test of tests) test.level = test === whole ? eachWay / looks : level
  const slices = sliceRows(entries, { min_drop: 0, detect_drop: 1 }, () => false)

  const runs = tallies.flatMap((tally) => tally.runs)
  const theirs = new Map(reference?.tallies.map((tally) => [tally.case.id, tally]))
  const answered = new Set(tallies.filter((tally) => passesOf(tally).runs > 0).map((tally) => tally.case.id))
  const metrics = [...rules.metrics].flatMap(([name, valueOf]) => {
    const summary = metricOf(tallies, theirs, valueOf, level, name === LATENCY)
    return summary ? [[name, summary] as const] : []
  })
  return {
    name: side.name,
    runs: runs.length,
    errors: runs.filter(({ error }) => error).length,
    first_error: tallies.find(({ fault }) => fault)?.fault?.error?.message,
    slices,
    violations: violationsIn(side.tallies),
    metrics: Object.fromEntries(metrics),
    flipped: flippedCases(tallies, theirs),
    missing_cases: [...theirs.values()].filter((one) => passesOf(one).runs > 0 && !answered.has(one.case.id)).length,
    runs_to_settle: runsToSettle(slices.find(isWhole), eachWay),
  }
}

export function isWhole({ slice, property }: { slice: string; property: string }): boolean {
  return slice === ALL && property === OVERALL
}

/** A case's runs that passed, as its rate `*` counts them. */
export function passesOf(tally: Tally): Counts {
  const ids = withEverythingRated(tally).case.properties.filter(isRated)
  return countRuns(
    ids.length > 0 ? tally.runs : [],
    ids.map(({ id }) => id),
  )
}

/** A case with nothing but invariants has no rate of its own, so they become its rate. */
function withEverythingRated(tally: Tally): Tally {
  if (tally.case.properties.some(isRated)) return tally
  const properties = tally.case.properties.map((property) => ({ ...property, severity: 'distributional' as const }))
  return { ...tally, case: { ...tally.case, properties } }
}

function poolOf(tallies: Tally[]): Pool {
  const cases = tallies.map(({ case: { id, hash, property_hashes }, runs, caseOutcomes, samples }) => {
    return [id, { hash, property_hashes, runs, caseOutcomes, samples, environment: {}, updated_at: '' }] as const
  })
  return { created_at: '', cases: new Map(cases) }
}

function violationsIn(tallies: Tally[]): Record<string, number> {
  const counts = new Map<string, number>()
  for (const tally of tallies) {
    for (const property of tally.case.properties.filter(isInvariant))
      counts.set(property.id, (counts.get(property.id) ?? 0) + failuresIn(checksOf(tally, property)))
  }
  return Object.fromEntries(counts)
}

function metricOf(
  tallies: Tally[],
  theirs: ReadonlyMap<string, Tally>,
  valueOf: (run: RunRecord) => number | undefined,
  level: number,
  isLatency: boolean,
): MetricSummary | undefined {
  const valuesOf = (tally?: Tally): number[] =>
    tally?.runs.flatMap((run) => (run.error ? [] : (valueOf(run) ?? []))) ?? []
  const cases = tallies
    .map((tally) => ({ head: valuesOf(tally), base: valuesOf(theirs.get(tally.case.id)) }))
    .filter(({ head }) => head.length > 0)
  if (cases.length === 0) return undefined
  const value = mean(cases.map(({ head }) => mean(head)))
  const pairs = cases.filter(({ base }) => base.length > 0)
  if (pairs.length === 0) return { value }

  const differences = pairs.map(({ head, base }) => mean(head) - mean(base))
  const difference = mean(differences)
  // Without repeats, the spread between the cases stands in for that within them.
  const error = pairs.every(({ head, base }) => head.length > 1 && base.length > 1)
    ? Math.sqrt(sum(pairs.flatMap(({ head, base }) => [head, base].map((one) => variance(one) / one.length)))) /
      pairs.length
    : pairs.length > 1 && Math.sqrt(variance(differences) / pairs.length)
  const { higher, lower } = rankTest(pairs)
  // Cold processes and a busy machine slow some runs of a side, so each case's quickest must differ too.
  const quickest = median(pairs.map(({ head, base }) => quantile(head, 0) - quantile(base, 0)))
  const told = !isLatency ? difference : Math.abs(quickest) >= LEAST_LATENCY_MS ? quickest : 0
  const half = Number(error) * criticalZ(0.025)
  return {
    value,
    difference: {
      value: difference,
      interval: error === false ? null : [difference - half, difference + half],
      status: higher <= level && told > 0 ? 'higher' : lower <= level && told < 0 ? 'lower' : 'steady',
    },
  }
}

function flippedCases(tallies: Tally[], theirs: ReadonlyMap<string, Tally>): FlippedCase[] {
  const moveOf = ({ passed, runs, reference }: FlippedCase): number => passed / runs - reference.passed / reference.runs
  return tallies
    .flatMap((tally) => {
      const other = theirs.get(tally.case.id)
      return other ? [{ case_id: tally.case.id, ...passesOf(tally), reference: passesOf(other) }] : []
    })
    .filter((row) => Math.abs(moveOf(row)) >= 0.5)
    .toSorted((a, b) => moveOf(a) - moveOf(b))
}

/** For four chances in five. */
function runsToSettle(row: SliceRow | undefined, level: number): number | undefined {
  if (row?.status !== 'steady' || !row.difference?.value) return undefined
  const spread = sum([row.rate!, row.baseline!.rate].map((rate) => rate * (1 - rate)))
  const needed = (spread * ((criticalZ(level) + criticalZ(0.2)) / row.difference.value) ** 2) / row.cases
  return Number(Math.max(Math.ceil(needed), Math.ceil((2 * row.runs) / row.cases)).toPrecision(2))
}
