import { ALL } from '../../domain/case.ts'
import type { SliceRow } from '../../domain/decision.ts'
import { isSome, type KnownFinding } from '../../domain/findings.ts'
import type { RunRecord } from '../../domain/run.ts'
import { isRepeat } from '../../domain/tally.ts'
import { DAY_MS } from '../../facts/calendar.ts'
import { mean } from '../../stats/describe.ts'
import { detectableDrop } from '../../stats/detectable-drop.ts'
import type { Comparison } from '../comparison.ts'
import { fingerprintChanges, settingChanges } from '../environment-changes.ts'
import { completedRuns } from '../outcomes.ts'
import { firstRuns, isRecorded, mostRuns, poolRuns } from '../planned-runs.ts'
import { isOpen, read } from '../rate-test.ts'
import { isCompared } from '../series.ts'
import { detectableDrops } from '../slice-noise.ts'
import type { Ending, Standing } from '../standing.ts'

/** Below this many pooled runs, a lucky baseline starts to block innocent changes, and small drops go unseen. */
const THIN_RUNS = 10
const OLD_DAYS = 14
/** What a provider adds to the name of a model, and moves by itself. */
const MODEL_VERSION = /([-_@:](\d{4}-\d\d-\d\d|\d\d-\d\d|\d{3,}|latest|v\d+))+(?=$|,)/g

const FEWEST_COPIED = 5
const NEARLY_ALL = 0.9
/** A first answer at least this slow, and repeats this many times quicker, is what a cache looks like. */
const SLOW_MS = 200
const SPEED_UP = 10

/** Where "no regression detected" says less than it seems to. */
export function comparisonWarnings(standing: Standing, ending: Ending, slices: readonly SliceRow[]): KnownFinding[] {
  const { job, suite, baseline, comparisons } = standing
  if (job === 'baseline') {
    const unfilled = ending.budgetEnded ? [{ kind: 'budget_ended', open: 'baseline' } as const] : []
    return [...unfilled, ...underpowered(standing), ...cachedRuns(comparisons)]
  }
  const compared = comparisons.filter(
    ({ overall, tally, pooled }) => overall && isCompared(overall) && !isRepeat(tally) && !pooled?.growsTo,
  )
  const live = compared.filter(({ tally }) => !isRecorded(tally.case))
  return [
    ...changedModel(standing),
    ...(suite.gate.recheck ? [] : oldBaseline(standing, live)),
    ...thinBaseline(compared),
    ...(baseline ? notCompared(comparisons) : []),
    ...(ending.budgetEnded ? budgetEnded(standing) : []),
    ...smallDrops(standing, slices),
    ...unguardedDefects(standing),
    ...cachedRuns(comparisons),
  ]
}

/** Another model is the change's own doing. Only another version or build of the same one may be the provider's. */
function changedModel({ suite, baseline, comparisons }: Standing): KnownFinding[] {
  let drift: KnownFinding | undefined
  for (const { tally } of comparisons) {
    const served = fingerprintChanges(tally, baseline).filter(({ name }) => /model|fingerprint/i.test(name))
    const chosen =
      settingChanges(suite, tally, baseline).find(({ name }) => name === 'model') ??
      served.find((one) => !/fingerprint/i.test(one.name) && isOtherModel(one.baseline!, one.current!))
    if (chosen) {
      return [{ kind: 'model_changed', before: chosen.baseline, now: chosen.current, cost_usd: costs(comparisons) }]
    }
    if (!served[0] || isRecorded(tally.case)) continue
    drift ??= {
      kind: 'fingerprint_changed',
      name: served[0].name,
      before: served[0].baseline!,
      now: served[0].current!,
    }
  }
  return drift && !suite.gate.recheck ? [drift] : []
}

function isOtherModel(before: string, now: string): boolean {
  return before.replaceAll(MODEL_VERSION, '') !== now.replaceAll(MODEL_VERSION, '')
}

/** The mean cost of a run, over the cases in which both sides know it. */
function costs(comparisons: readonly Comparison[]): { before: number; now: number } | undefined {
  const costsOf = (runs: readonly RunRecord[]): number[] =>
    runs.map(({ metrics }) => metrics.cost_usd).filter((cost) => typeof cost === 'number')
  const known = comparisons
    .map(({ tally, pooled }) => ({ before: costsOf(pooled?.runs ?? []), now: costsOf(tally.runs) }))
    .filter(({ before, now }) => before.length > 0 && now.length > 0)
  if (known.length === 0) return undefined
  return { before: mean(known.map(({ before }) => mean(before))), now: mean(known.map(({ now }) => mean(now))) }
}

function oldBaseline({ now }: Standing, live: readonly Comparison[]): KnownFinding[] {
  const ages = live.map(({ pooled }) => Math.floor((now.getTime() - Date.parse(pooled!.updated_at)) / DAY_MS))
  const old = ages.filter((age) => age > OLD_DAYS)
  if (old.length === 0) return []
  const days = old.reduce((most, age) => Math.max(most, age))
  return [{ kind: 'old_baseline', days, cases: ages.every((age) => age === days) ? 'all' : old.length }]
}

/** A baseline that is still filling is thin for now. One that was asked for so few runs is small for good. */
function thinBaseline(compared: readonly Comparison[]): KnownFinding[] {
  const thin = compared.filter(({ overall }) => overall!.base!.runs < THIN_RUNS)
  if (!isSome(thin)) return []
  const fewest = thin.reduce((least, { overall }) => Math.min(least, overall!.base!.runs), THIN_RUNS)
  const found = { cases: thin.length, fewest, wanted: THIN_RUNS }
  const isFilling = thin.some(({ tally }) => !isRecorded(tally.case) && poolRuns(tally) >= THIN_RUNS)
  if (isFilling) return [{ kind: 'thin_baseline', ...found }]
  return [{ kind: 'small_baseline', ...found, recorded: isRecorded(thin[0].tally.case) }]
}

function notCompared(comparisons: readonly Comparison[]): KnownFinding[] {
  const cases = comparisons.filter(({ overall }) => overall && !isCompared(overall)).map(({ tally }) => tally.case.id)
  return cases.length > 0 ? [{ kind: 'not_compared', cases }] : []
}

/** A budget that ends during the first runs is an error of the job, and is reported as that. */
function budgetEnded({ tallies, family }: Standing): KnownFinding[] {
  if (tallies.some((tally) => tally.runs.length < firstRuns(tally))) return []
  const open = family.enforced.filter((test) => isOpen(test) && read(test).made < read(test).planned).length
  return open > 0 ? [{ kind: 'budget_ended', open }] : []
}

function smallDrops({ suite }: Standing, slices: readonly SliceRow[]): KnownFinding[] {
  const rows = slices.filter(({ status, enforced }) => enforced && status === 'below_min_drop')
  const tests = rows.filter((row, index) => rows[index - 1]?.slice !== row.slice)
  return isSome(tests) ? [{ kind: 'below_min_drop', tests, min_drop: suite.gate.min_drop }] : []
}

/** It is the same for every pull request, so only a baseline job says it. A partly selected slice is passed over. */
function underpowered({ suite, tallies, comparisons }: Standing): KnownFinding[] {
  const selected = new Set(tallies.map((tally) => tally.case.id))
  const partial = new Set(suite.cases.filter(({ id }) => !selected.has(id)).flatMap((one) => [ALL, ...one.slices]))
  const withPooled = comparisons.map(({ tally, pooled }) =>
    pooled && !isRecorded(tally.case) ? { ...tally, runs: [...pooled.runs, ...tally.runs] } : tally,
  )
  const slices = detectableDrops(suite, withPooled)
    .filter(({ slice, drop = Infinity }) => !partial.has(slice) && drop > suite.gate.detect_drop)
    .map(({ slice }) => slice)
  return slices.length > 0 ? [{ kind: 'underpowered', slices, drop: suite.gate.detect_drop }] : []
}

function unguardedDefects({ family }: Standing): KnownFinding[] {
  const unguarded = new Set<string>()
  for (const [{ tally }, { series, level, enforced }] of family.cases) {
    if (!enforced || tally.case.on_regression !== 'block') continue
    const { passed, runs } = series[0]!.base
    const design = { rate: passed / runs, baseRuns: runs, headRuns: mostRuns(tally) }
    if (detectableDrop([design], level) === undefined) unguarded.add(tally.case.id)
  }
  return unguarded.size > 0 ? [{ kind: 'cannot_block_alone', cases: [...unguarded] }] : []
}

/** Equal replies alone prove nothing, since a system may be deterministic. There must be a second sign. */
function cachedRuns(comparisons: readonly Comparison[]): KnownFinding[] {
  const cases = comparisons
    .filter(({ tally }) => !isRecorded(tally.case) && tally.case.environment.mode !== 'replay')
    .map(({ tally, pooled }) => ({
      runs: completedRuns(tally.runs).filter(({ reused }) => !reused),
      pooled: pooled?.runs ?? [],
    }))
    .filter(({ runs }) => runs.length > 1)
  const copied = cases.filter(({ runs }) => lengthsIn(runs) === 1)
  if (copied.length < FEWEST_COPIED || copied.length < NEARLY_ALL * cases.length) return []

  const isMost = ({ length }: readonly unknown[]): boolean => length >= FEWEST_COPIED && length >= copied.length / 2
  const found = { kind: 'cached_runs', cases: copied.length } as const
  if (isMost(copied.filter(({ runs }) => speedsUp(runs)))) return [{ ...found, sign: 'sped_up' }]
  const varied = copied.filter(({ pooled }) => lengthsIn(pooled) > Math.max(2, pooled.length / 2))
  return isMost(varied) ? [{ ...found, sign: 'varied_before' }] : []
}

function lengthsIn(runs: readonly RunRecord[]): number {
  const lengths = new Set(runs.map(({ metrics }) => metrics.output_chars))
  lengths.delete(undefined)
  return lengths.size
}

function speedsUp(runs: readonly RunRecord[]): boolean {
  const [first, last] = [runs[0]!.metrics.latency_ms, runs.at(-1)!.metrics.latency_ms]
  return typeof first === 'number' && typeof last === 'number' && first >= SLOW_MS && last * SPEED_UP <= first
}
