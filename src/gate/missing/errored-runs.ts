import type { Notice } from '../../domain/notice.ts'
import type { Tally } from '../../domain/tally.ts'
import { formatCount, plural } from '../../domain/text.ts'
import { atMost } from '../../stats/at-most.ts'
import { hasCompletedRun } from '../outcomes.ts'
import { aboveLimit, faultText, idsOf } from './wording.ts'

/** The runs that ended in error, as over `limit` or within it. */
export function erroredRuns(tallies: readonly Tally[], limit: number): { over: Notice[]; within: Notice[] } {
  const affected = tallies.filter((tally) => tally.runs.some(({ error }) => error))
  // When the cases that never completed hold all the errors, they have been reported already.
  if (!affected.some(hasCompletedRun)) return { over: [], within: [] }
  const runs = tallies.reduce((sum, tally) => sum + tally.runs.length, 0)
  const errors = affected.reduce((sum, tally) => sum + tally.runs.filter(({ error }) => error).length, 0)
  if (atMost(errors / runs, limit)) return { over: [], within: [noticeOf(affected, errors, runs)] }
  return { over: [noticeOf(affected, errors, runs, limit)], within: [] }
}

function noticeOf(affected: readonly Tally[], errors: number, runs: number, limit?: number): Notice {
  const crashed = affected.some((tally) => tally.runs.some(({ error }) => error === 'crash'))
  return {
    kind: limit === undefined ? 'errored_runs' : 'error_rate',
    message: `${formatCount(errors)} of ${plural(runs, 'run')} ended in error${aboveLimit(limit)}: in ${idsOf(affected)}.`,
    remedy: crashed
      ? 'Mend the fault: a crash counts as a failed run.'
      : 'They are left out of the rates. If the service was down, re-run the job; if it was busy, raise `target.retries` or set `target.rate_limit`.',
    detail: faultText(affected[0]!),
    case_id: affected[0]!.case.id,
  }
}
