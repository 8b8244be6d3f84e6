import type { Notice } from '../../domain/notice.ts'
import { code, listNames, plural } from '../../domain/text.ts'
import { DAY_MS } from '../../facts/calendar.ts'
import type { Comparison } from '../comparison.ts'
import { fingerprintChanges, settingChanges } from '../environment-changes.ts'
import { isRecorded, poolRuns } from '../planned-runs.ts'
import { isCompared } from '../series.ts'
import type { Ending, Standing } from '../standing.ts'
import { REFRESH_BASELINE, testNames } from '../wording.ts'

/** Below this many pooled runs, a lucky baseline starts to block innocent changes, and small drops go unseen. */
const THIN_RUNS = 10
const OLD_DAYS = 14

/** Why a check's comparison deserves less trust than usual. */
export function baselineWarnings(standing: Standing, { cleared = [] }: Ending): Notice[] {
  if (standing.job !== 'check' || !standing.baseline) return []
  const compared = standing.comparisons.filter(({ overall }) => overall && isCompared(overall))
  const live = compared.filter(({ tally }) => !isRecorded(tally.case))
  const drift = standing.suite.gate.recheck ? [] : [...changedModel(standing, live), ...oldBaseline(standing, live)]
  const stale = cleared.length === 0 ? [] : [staleBaseline(testNames(cleared))]
  return [...stale, ...drift, ...thinBaseline(compared), ...notCompared(standing.comparisons)]
}

function staleBaseline(tests: string): Notice {
  return {
    kind: 'stale_baseline',
    message: `The baseline looks stale: fresh runs of both commits did not confirm the drop in ${tests}.`,
    remedy: 'Run the workflow on the base branch (or `passband baseline` there) to refresh it.',
  }
}

/** A prompt's hash or an index's version changes with the pull request, and so does a model that the suite sets. */
function changedModel({ suite, baseline }: Standing, live: readonly Comparison[]): Notice[] {
  for (const { tally } of live) {
    const change = fingerprintChanges(tally, baseline).find(({ name }) => /model|fingerprint/i.test(name))
    if (!change || settingChanges(suite, tally, baseline).some(({ name }) => name === 'model')) continue
    const values = `${code(change.baseline ?? '')} in the baseline and ${code(change.current ?? '')} now`
    return [
      {
        kind: 'fingerprint_changed',
        message: `The fingerprint ${code(change.name)} was ${values}. Unless this change did that, a difference in the rates may be the provider's.`,
        remedy: REFRESH_BASELINE,
      },
    ]
  }
  return []
}

function oldBaseline({ now }: Standing, live: readonly Comparison[]): Notice[] {
  const ages = live.map(({ pooled }) => Math.floor((now.getTime() - Date.parse(pooled!.updated_at)) / DAY_MS))
  const old = ages.filter((days) => days > OLD_DAYS)
  if (old.length === 0) return []
  const oldest = old.reduce((most, days) => Math.max(most, days))
  const age =
    old.length === live.length && old.every((days) => days === oldest)
      ? 'is'
      : `of ${plural(old.length, 'case')} is up to`
  return [
    {
      kind: 'old_baseline',
      message: `The baseline ${age} ${plural(oldest, 'day')} old, and the provider may have changed since.`,
      remedy: REFRESH_BASELINE,
    },
  ]
}

function thinBaseline(compared: readonly Comparison[]): Notice[] {
  const thin = compared.filter(({ overall }) => overall!.base!.runs < THIN_RUNS)
  const [first] = thin
  if (!first) return []
  const fewest = thin.reduce((least, { overall }) => Math.min(least, overall!.base!.runs), THIN_RUNS)
  return [
    {
      kind: 'thin_baseline',
      message: `The baseline has under ${THIN_RUNS} runs of ${plural(thin.length, 'case')} (the fewest is ${fewest}), so small drops go unseen.`,
      remedy: thinRemedy(first),
    },
  ]
}

function thinRemedy({ tally }: Comparison): string {
  if (isRecorded(tally.case)) return `Record at least ${THIN_RUNS} runs of each case, and make the baseline again.`
  if (poolRuns(tally) < THIN_RUNS) return 'Raise `sampling_policy.baseline_runs`; 20 is the default.'
  return 'Run the workflow on the base branch until the pool is full, or raise `budget` there.'
}

function notCompared(comparisons: readonly Comparison[]): Notice[] {
  const ids = comparisons.filter(({ overall }) => overall && !isCompared(overall)).map(({ tally }) => tally.case.id)
  if (ids.length === 0) return []
  return [
    {
      kind: 'not_compared',
      message: `The rates of ${plural(ids.length, 'case')} were not compared, being new, edited or missing from the baseline: ${listNames(ids)}.`,
      remedy: 'Read their results yourself. The next job on the base branch adds them to the baseline.',
    },
  ]
}
