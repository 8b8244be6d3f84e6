import type { PropertyRow } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Tally } from '../../domain/tally.ts'
import { code, formatCount, listNames, plural } from '../../domain/text.ts'
import { atMost } from '../../stats/at-most.ts'
import { aboveLimit, errorEvidence } from './wording.ts'

/** Fewer errors than this in a property's checks are too few to speak of a rate, unless they are all its checks. */
const FEWEST_CHECK_ERRORS = 3

/** The checks that ended in error, as over `limit` or within it. Invariants have no such allowance, and are left out. */
export function erroredChecks(
  tallies: readonly Tally[],
  properties: readonly PropertyRow[],
  limit: number,
): { over: Notice[]; within: Notice[] } {
  const erroring = properties.filter((row) => row.errors > 0 && !(row.enforced && row.severity === 'blocking'))
  const over = erroring.filter((row) => row.enforced && hasTooManyErrors(row, limit))
  const within = erroring.filter((row) => !over.includes(row))
  return {
    over: over.length > 0 ? [noticeOf(tallies, over, limit)] : [],
    within: within.length > 0 ? [noticeOf(tallies, within)] : [],
  }
}

export function hasTooManyErrors({ errors, runs }: PropertyRow, limit: number): boolean {
  return errors > 0 && !atMost(errors / (errors + runs), limit) && (errors >= FEWEST_CHECK_ERRORS || runs === 0)
}

function noticeOf(tallies: readonly Tally[], rows: readonly PropertyRow[], limit?: number): Notice {
  const { id, errors, runs } = rows[0]!
  const example = tallies.find((tally) => errorEvidence(tally, id) !== undefined)
  const others = rows.length > 1 ? ` So did checks of ${listNames(rows.slice(1).map((row) => row.id))}.` : ''
  const count = `${formatCount(errors)} of ${plural(errors + runs, 'check')}`
  return {
    kind: limit === undefined ? 'errored_checks' : 'check_error_rate',
    message: `${count} of ${code(id)} ended in error${aboveLimit(limit)}.${others}`,
    remedy:
      'Such a check is left out of the rates. Supply the evidence that it needs, or mend the oracle or its judge.',
    detail: example && errorEvidence(example, id),
    case_id: example?.case.id,
    property: id,
  }
}
