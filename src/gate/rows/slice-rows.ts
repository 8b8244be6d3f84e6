import type { SliceRow } from '../../domain/decision.ts'
import type { GateSettings } from '../../domain/suite.ts'
import { isRepeat } from '../../domain/tally.ts'
import { type Counts, type Interval, type MeanRate, meanDrop, meanRate } from '../../stats/counts.ts'
import { detectableDrop } from '../../stats/detectable-drop.ts'
import { newcombe, wilson } from '../../stats/intervals.ts'
import type { SliceEntry } from '../family.ts'
import { mostRuns } from '../planned-runs.ts'
import { type RateTest, read, statusOf, strataOf } from '../rate-test.ts'
import { type ComparedSeries, OVERALL } from '../series.ts'

const WORST_CASES = 5

export function sliceRows(
  entries: readonly SliceEntry[],
  settings: Pick<GateSettings, 'min_drop' | 'detect_drop'>,
  blocks: (test: RateTest) => boolean,
): SliceRow[] {
  const rows = new Map<RateTest, SliceRow>()
  return entries.map((entry) => {
    const { slice, property, test } = entry
    if (!test) return uncomparedRow(entry)
    const row = rows.get(test) ?? comparedRow(entry, test, settings, blocks(test))
    rows.set(test, row)
    const mostly = property === OVERALL && row.worst_cases ? mostToBlame(entries, slice) : undefined
    return { ...row, slice, property, ...(mostly !== undefined && { mostly }) }
  })
}

function uncomparedRow({ slice, property, series }: SliceEntry): SliceRow {
  const head = meanRate(series.map(({ head }) => head))
  return {
    slice,
    property,
    enforced: series[0]!.enforced,
    cases: series.length,
    passed: head?.passed ?? 0,
    runs: head?.runs ?? 0,
    rate: head?.rate ?? null,
    interval: head ? intervalOf(head) : null,
    baseline: null,
    difference: null,
    p_value: null,
    level: null,
    status: 'not_compared',
    blocks: false,
    detectable_drop: null,
    underpowered: false,
  }
}

function comparedRow(
  entry: SliceEntry,
  test: RateTest,
  settings: Pick<GateSettings, 'min_drop' | 'detect_drop'>,
  blocks: boolean,
): SliceRow {
  const { worse, drop, hasEvidence } = read(test)
  // A case without a run that counts would weigh on one side of the difference only.
  const series = hasEvidence ? test.series.filter((one) => one.head.runs > 0) : test.series
  const base = meanRate(series.map((one) => one.base))!
  const head = meanRate(series.map(({ head }) => head))
  const status = statusOf(test, settings.min_drop)
  const detectable = hasEvidence ? smallestDrop(series, test.level) : undefined
  const fell = drop > 0 && status !== 'steady' && status !== 'improved'
  return {
    ...uncomparedRow({ ...entry, series }),
    baseline: { passed: base.passed, runs: base.runs, rate: base.rate, interval: intervalOf(base) },
    difference: head ? { value: head.rate - base.rate, interval: newcombe(asSample(base), asSample(head)) } : null,
    p_value: hasEvidence ? worse : null,
    level: test.level,
    status,
    blocks,
    detectable_drop: detectable ?? null,
    underpowered: hasEvidence && (detectable === undefined || detectable > settings.detect_drop),
    ...(fell && { worst_cases: worstCases(series) }),
  }
}

function smallestDrop(series: readonly ComparedSeries[], level: number): number | undefined {
  const design = series.map(({ base, tally, plannedBase }) => {
    const baseRuns = plannedBase ?? (isRepeat(tally) ? tally.case.sampling_policy.baseline_runs : base.runs)
    return { rate: base.passed / base.runs, baseRuns, headRuns: mostRuns(tally) }
  })
  return detectableDrop(design, level)
}

function asSample({ rate, effectiveRuns }: MeanRate): Counts {
  return { passed: rate * effectiveRuns, runs: effectiveRuns }
}

export function intervalOf(mean: MeanRate): Interval {
  const { passed, runs } = asSample(mean)
  return wilson(passed, runs)
}

function worstCases(series: readonly ComparedSeries[]): string[] {
  return series
    .map((one) => ({ id: one.tally.case.id, drop: meanDrop(strataOf([one])) }))
    .filter(({ drop }) => drop > 0)
    .toSorted((a, b) => b.drop - a.drop)
    .slice(0, WORST_CASES)
    .map(({ id }) => id)
}

/** The property that lost the most, if it lost more than all the others together. */
function mostToBlame(entries: readonly SliceEntry[], slice: string): string | undefined {
  const losses = entries
    .filter((entry) => entry.slice === slice && entry.property !== OVERALL && entry.test?.enforced)
    .map(({ property, test }) => ({ property, loss: Math.max(0, read(test!).drop * test!.series.length) }))
  const total = losses.reduce((sum, { loss }) => sum + loss, 0)
  return losses.find(({ loss }) => loss > total / 2 + 1e-9)?.property
}
