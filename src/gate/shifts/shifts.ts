import { ALL } from '../../domain/case.ts'
import type { Shift } from '../../domain/decision.ts'
import { bySlice } from '../comparison.ts'
import { LATENCY } from '../metric-test.ts'
import { completedRuns } from '../outcomes.ts'
import { firstRuns, isRecorded } from '../planned-runs.ts'
import type { Standing } from '../standing.ts'
import { categoryMetrics, categoryShifts } from './category-shifts.ts'
import { BEYOND_THE_SUITE, numericShifts, ratioOf } from './numeric-shifts.ts'
import { type CaseRuns, metricNames } from './sides.ts'

const MOST_SHIFTS = 40
const WORK = ['output_chars', 'tokens', 'tool_calls']

/**
 * What has moved besides the pass rates. The shifts share an `alpha` of their own, first among the metrics and then
 * among the slices, and each must also be large enough to matter.
 */
export function shiftsOf(standing: Standing): Shift[] {
  const cases = comparableRuns(standing)
  if (cases.length === 0) return []
  const numeric = metricNames(cases, 'number')
  const categorical = categoryMetrics(cases)
  const slices = bySlice(cases)
  const level = standing.suite.gate.alpha / Math.max(1, numeric.length + categorical.length) / slices.size

  const shifts = [
    ...numeric.flatMap((metric) => numericShifts(metric, slices, level)),
    ...categorical.flatMap((metric) => categoryShifts(metric, slices, level)),
  ]
  const overall = shifts.filter(({ slice }) => slice === ALL)
  const local = shifts.filter((shift) => shift.slice !== ALL && !overall.some((wide) => explains(wide, shift)))
  const ranked = [...overall, ...local.toSorted((a, b) => (a.p_value ?? 1) - (b.p_value ?? 1))]
  return ranked
    .filter((shift) => !mayBeLoad(shift, shifts) && !ranked.some((other) => restates(shift, other)))
    .slice(0, MOST_SHIFTS)
}

function comparableRuns({ comparisons, job }: Standing): CaseRuns[] {
  const cases: CaseRuns[] = []
  for (const { tally, pooled } of comparisons) {
    if (!pooled) continue
    // A top-up is made because the first runs failed, and failing runs are often longer, slower or on another route.
    const head = completedRuns(job === 'check' ? tally.runs.slice(0, firstRuns(tally)) : tally.runs)
    const base = completedRuns(pooled.runs)
    const recent = isRecorded(tally.case) ? base : base.slice(-firstRuns(tally))
    if (head.length > 0 && base.length > 0) cases.push({ tally, index: cases.length, base, recent, head })
  }
  return cases
}

/** A job's runs share its machine, and a slice's their minute, so no number of them tells load from a slower application. */
function mayBeLoad(shift: Shift, all: readonly Shift[]): boolean {
  if (shift.metric !== LATENCY) return false
  const rose = ({ baseline, current }: Shift): boolean => current > baseline
  return !all.some((other) => other.slice === shift.slice && WORK.includes(other.metric) && rose(other) === rose(shift))
}

/** Whether a slice has merely moved as the whole suite has. */
function explains(wide: Shift, local: Shift): boolean {
  if (wide.metric !== local.metric || wide.kind !== local.kind || wide.category !== local.category) return false
  const [wideMove, localMove] = [wide.current - wide.baseline, local.current - local.baseline]
  if (Math.sign(wideMove) !== Math.sign(localMove)) return false
  if (wide.category !== undefined) return Math.abs(localMove) < Math.abs(wideMove) + 0.15
  return !(ratioOf(local.baseline, local.current) > BEYOND_THE_SUITE * ratioOf(wide.baseline, wide.current))
}

const MOST_SPECIFIC_FIRST = ['tool', 'first_tool', 'route']

/** One change of route shows in all three measures of the trace, and a new category may show as a share too. */
function restates(shift: Shift, other: Shift): boolean {
  if (shift.slice !== other.slice || shift.category === undefined || other.category === undefined) return false
  const isSame = isNear(shift.baseline, other.baseline) && isNear(shift.current, other.current)
  if (shift.metric === other.metric) {
    return shift.category === other.category && shift.kind === 'share' && other.kind === 'new_category'
  }
  const rank = MOST_SPECIFIC_FIRST.indexOf(other.metric)
  if (rank < 0 || MOST_SPECIFIC_FIRST.indexOf(shift.metric) <= rank) return false
  const isMirror = isNear(shift.baseline, 1 - other.baseline) && isNear(shift.current, 1 - other.current)
  return isMirror || (isSame && shift.category.includes(other.category))
}

function isNear(a: number, b: number): boolean {
  return Math.abs(a - b) < 1e-9
}
