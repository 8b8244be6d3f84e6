import { ALL } from '../../domain/case.ts'
import type { SliceRow } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import { listNames, plural } from '../../domain/text.ts'
import { atMost } from '../../stats/at-most.ts'
import { detectableDrop } from '../../stats/detectable-drop.ts'
import { firstRuns, mostRuns } from '../planned-runs.ts'
import { isOpen, read } from '../rate-test.ts'
import { OVERALL } from '../series.ts'
import type { Ending, Standing } from '../standing.ts'
import { points, testNames } from '../wording.ts'

/** Where "no regression detected" says less than it seems to. */
export function weakEvidence(standing: Standing, ending: Ending, slices: readonly SliceRow[]): Notice[] {
  if (standing.job === 'baseline') return ending.budgetEnded ? [unfilledPool()] : []
  return [
    ...(ending.budgetEnded ? budgetEnded(standing) : []),
    ...closedEarly(standing, slices),
    ...smallDrops(standing, slices),
    ...underpowered(standing, slices),
    ...unguardedDefects(standing),
  ]
}

function unfilledPool(): Notice {
  return {
    kind: 'budget_ended',
    message: 'The budget ended before the pool had all its runs.',
    remedy: 'Later jobs on this branch go on filling it. Raise `budget` to fill it at once.',
  }
}

/** A budget that ends during the first runs is an error of the job, and is reported as that. */
function budgetEnded({ tallies, family }: Standing): Notice[] {
  if (tallies.some((tally) => tally.runs.length < firstRuns(tally))) return []
  const open = family.enforced.filter((test) => isOpen(test) && read(test).made < read(test).planned).length
  if (open === 0) return []
  return [
    {
      kind: 'budget_ended',
      message: `The budget ended with ${plural(open, 'test')} still open, so a regression there is not ruled out.`,
      remedy: 'Raise `budget`. `passband run --dry-run` shows the runs and the cost.',
    },
  ]
}

/** Other tests may order more runs of a closed test's cases, and those can show a drop that its first runs hid. */
function closedEarly({ suite }: Standing, slices: readonly SliceRow[]): Notice[] {
  const rows = slices.filter(({ enforced, status, p_value, level, difference }) => {
    if (!enforced || status !== 'steady' || p_value === null || level === null || !difference) return false
    return atMost(p_value, level) && atMost(suite.gate.min_drop, -difference.value)
  })
  if (rows.length === 0) return []
  return [
    {
      kind: 'closed_early',
      message: `The test of ${testNames(rows)} closed after its early runs, but all the runs together show a significant drop.`,
      remedy: 'Treat it as a regression. With `runs` equal to `max_runs`, no test closes early.',
    },
  ]
}

function smallDrops({ suite }: Standing, slices: readonly SliceRow[]): Notice[] {
  const rows = slices.filter(({ status, enforced }) => enforced && status === 'below_min_drop')
  const firstOfSlice = rows.filter((row, index) => rows[index - 1]?.slice !== row.slice)
  if (rows.length === 0) return []
  return [
    {
      kind: 'below_min_drop',
      message: `The drop in ${testNames(firstOfSlice)} is significant, but smaller than the ${points(suite.gate.min_drop)} that would count.`,
      remedy: 'Small drops add up. Lower `gate.min_drop` if this one should block.',
    },
  ]
}

/** A slice that is only partly selected is weak for that reason, which is nothing to mend. */
function underpowered({ suite, tallies }: Standing, slices: readonly SliceRow[]): Notice[] {
  const weak = slices.filter((row) => row.property === OVERALL && row.underpowered && row.status !== 'regressed')
  if (weak.length === 0) return []
  const selected = new Set(tallies.map((tally) => tally.case.id))
  const partial = new Set(suite.cases.filter(({ id }) => !selected.has(id)).flatMap((one) => one.slices))
  const names = weak.map(({ slice }) => slice).filter((slice) => slice === ALL || !partial.has(slice))
  if (names.length === 0) return []
  return [
    {
      kind: 'underpowered',
      message: `A drop of ${points(suite.gate.detect_drop)} could go unseen in ${plural(names.length, 'slice')}: ${listNames(names)}.`,
      remedy: 'Add cases, or raise `max_runs` and `baseline_runs`. `passband noise` shows how many runs it takes.',
    },
  ]
}

function unguardedDefects({ family }: Standing): Notice[] {
  const unguarded = new Set<string>()
  for (const [{ tally }, { series, level, enforced }] of family.cases) {
    if (!enforced || tally.case.on_regression !== 'block') continue
    const { passed, runs } = series[0]!.base
    const design = { rate: passed / runs, baseRuns: runs, headRuns: mostRuns(tally) }
    if (detectableDrop([design], level) === undefined) unguarded.add(tally.case.id)
  }
  if (unguarded.size === 0) return []
  return [
    {
      kind: 'cannot_block_alone',
      message: `Despite \`on_regression: block\`, failing every run would not be significant for ${listNames([...unguarded])}.`,
      remedy: 'Raise `max_runs` and `baseline_runs` for such a case, or make its property `blocking`.',
    },
  ]
}
