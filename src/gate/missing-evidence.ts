import type { PropertyRow } from '../domain/decision.ts'
import type { Excerpt } from '../domain/excerpt.ts'
import type { Notice } from '../domain/notice.ts'
import { ownValue } from '../domain/own-value.ts'
import { isInvariant, type Property } from '../domain/property.ts'
import type { Tally } from '../domain/tally.ts'
import { code, formatCount, listNames, plural } from '../domain/text.ts'
import { atMost } from '../stats/at-most.ts'
import { statusIn } from './outcomes.ts'
import { firstRuns, isRecorded } from './planned-runs.ts'
import type { Ending, Standing } from './standing.ts'
import { percent } from './wording.ts'

/** Fewer errors than this in a property's checks are too few to speak of a rate, unless they are all its checks. */
const FEWEST_CHECK_ERRORS = 3

/** What could not be run or checked: what makes the verdict `error`, and what stays within the limits. */
export function missingEvidence(
  { suite, tallies }: Standing,
  ending: Ending,
  properties: readonly PropertyRow[],
): { errors: Notice[]; warnings: Notice[] } {
  const excused = ending.excuseUnrun ? tallies.filter(wasUnavailable) : []
  const counted = excused.length > 0 ? tallies.filter((tally) => !wasUnavailable(tally)) : tallies
  const unchecked = uncheckedInvariants(counted)
  const errors = [...unrunCases(counted, ending), ...unchecked]
  const warnings = excused.length > 0 ? [excusedCases(excused)] : []

  const limit = suite.gate.max_error_rate
  const runs = counted.reduce((sum, tally) => sum + tally.runs.length, 0)
  const failedRuns = counted.reduce((sum, tally) => sum + tally.runs.filter(({ error }) => error).length, 0)
  // When the cases that never completed hold all the errors, they have been reported already.
  const isNews = counted.some((tally) => hasCompletedRun(tally) && tally.runs.some(({ error }) => error))
  if (isNews) {
    const isOver = !atMost(failedRuns / runs, limit)
    const notices = isOver ? errors : warnings
    notices.push(erroredRuns(counted, failedRuns, runs, isOver ? limit : undefined))
  }

  const erroring = properties.filter((row) => row.errors > 0 && !(row.enforced && row.severity === 'blocking'))
  const over = erroring.filter((row) => row.enforced && hasTooManyErrors(row, limit))
  const within = erroring.filter((row) => !over.includes(row))
  if (over.length > 0) errors.push(erroredChecks(counted, over, limit))
  if (within.length > 0) warnings.push(erroredChecks(counted, within))
  return { errors, warnings }
}

export function hasTooManyErrors({ errors, runs }: PropertyRow, limit: number): boolean {
  return errors > 0 && !atMost(errors / (errors + runs), limit) && (errors >= FEWEST_CHECK_ERRORS || runs === 0)
}

function hasCompletedRun({ runs }: Tally): boolean {
  return runs.some(({ error }) => !error)
}

function wasUnavailable({ runs, case: testCase }: Tally): boolean {
  if (runs.length === 0) return testCase.missing_variables.length > 0
  return runs.every(({ error }) => error === 'unavailable')
}

function idsOf(tallies: readonly Tally[]): string {
  return listNames(tallies.map((tally) => tally.case.id))
}

function faultText(fault: Excerpt | undefined): string | undefined {
  return fault?.error && [fault.error.message, fault.error.detail].filter(Boolean).join('\n')
}

function excusedCases(excused: readonly Tally[]): Notice {
  return {
    kind: 'unrun_excused',
    message: `${plural(excused.length, 'case')} could not run, and a maintainer accepted that: ${idsOf(excused)}.`,
    remedy: 'Nothing is known of them. Read the job on the base branch after the merge.',
  }
}

function unrunCases(tallies: readonly Tally[], { budgetEnded }: Ending): Notice[] {
  const groups = new Map<string, Tally[]>()
  for (const tally of tallies) {
    if (hasCompletedRun(tally)) continue
    const cause = causeOf(tally, budgetEnded)
    if (!groups.get(cause)?.push(tally)) groups.set(cause, [tally])
  }
  const needed = tallies.reduce((sum, tally) => sum + (isRecorded(tally.case) ? 0 : firstRuns(tally)), 0)
  const wordings: Record<string, [why: string, remedy: string]> = {
    budget: [
      'got no run before the budget ended',
      `Raise \`budget\` to cover the ${formatCount(needed)} first runs, or give costly cases \`tier: scheduled\`.`,
    ],
    unrecorded: ['had no line in the recording', 'Add a line with the `case_id` of each, or remove the case.'],
    unavailable: ['could not run here', 'Give the job the variables or the recording that they need.'],
    transient: [
      'never got an answer, even with retries',
      'Re-run the job when the service is back, or lower `target.concurrency` or set `target.rate_limit`.',
    ],
    crash: ['crashed on every run', 'Mend the fault. `passband run --case ID` shows it for one case.'],
    unrun: ['got no run', 'Re-run the job.'],
  }
  return Array.from(groups, ([cause, group]) => ({
    kind: cause === 'budget' ? 'budget_too_small' : cause === 'unavailable' ? 'unavailable' : 'no_completed_run',
    message: `${plural(group.length, 'case')} ${wordings[cause]![0]}: ${idsOf(group)}.`,
    remedy: wordings[cause]![1],
    detail: faultText(group[0]!.fault),
    case_id: group[0]!.case.id,
  }))
}

function causeOf(tally: Tally, budgetEnded: boolean): string {
  if (wasUnavailable(tally)) return 'unavailable'
  if (tally.runs.length > 0) return tally.runs.some(({ error }) => error === 'crash') ? 'crash' : 'transient'
  if (isRecorded(tally.case)) return 'unrecorded'
  return budgetEnded ? 'budget' : 'unrun'
}

function uncheckedInvariants(tallies: readonly Tally[]): Notice[] {
  const unchecked = tallies.flatMap((tally) =>
    tally.case.properties.filter((one) => isInvariant(one) && isUnchecked(tally, one)).map(({ id }) => ({ tally, id })),
  )
  const [first] = unchecked
  if (!first) return []
  const ids = [...new Set(unchecked.map(({ id }) => id))]
  const cases = [...new Set(unchecked.map(({ tally }) => tally))]
  const subject = `The blocking ${ids.length === 1 ? 'property' : 'properties'} ${listNames(ids)}`
  return [
    {
      kind: 'unchecked_invariant',
      message: `${subject} could not be checked in ${plural(cases.length, 'case')}: ${idsOf(cases)}.`,
      remedy: 'Mend each cause that is shown. If a model was down, re-run the job when it is back.',
      detail: errorEvidence(first.tally, first.id),
      case_id: first.tally.case.id,
      property: first.id,
    },
  ]
}

function isUnchecked(tally: Tally, { id, scope }: Property): boolean {
  if (scope === 'case') return hasCompletedRun(tally) && (statusIn(tally.caseOutcomes, id) ?? 'error') === 'error'
  return tally.runs.some(({ error, outcomes }) => {
    const status = outcomes[id]
    if (error || status === 'pass' || status === 'fail') return false
    // A judge is skipped on a run that has a violation already.
    return status === 'error' || !tally.case.properties.some((one) => isInvariant(one) && outcomes[one.id] === 'fail')
  })
}

function errorEvidence({ findings }: Tally, id: string): string | undefined {
  const finding = ownValue(findings, id)
  return finding?.status === 'error' ? [finding.evidence, finding.detail].filter(Boolean).join('\n') : undefined
}

function aboveLimit(limit: number | undefined): string {
  return limit === undefined ? '' : `, more than the ${percent(limit)} that \`gate.max_error_rate\` allows`
}

function erroredRuns(tallies: readonly Tally[], errors: number, runs: number, limit?: number): Notice {
  const affected = tallies.filter((tally) => tally.runs.some(({ error }) => error))
  const crashed = affected.some((tally) => tally.runs.some(({ error }) => error === 'crash'))
  return {
    kind: limit === undefined ? 'errored_runs' : 'error_rate',
    message: `${formatCount(errors)} of ${plural(runs, 'run')} ended in error${aboveLimit(limit)}: in ${idsOf(affected)}.`,
    remedy: crashed
      ? 'Mend the fault: a crash counts as a failed run.'
      : 'They are left out of the rates. If the service was down, re-run the job; if it was busy, raise `target.retries` or set `target.rate_limit`.',
    detail: faultText(affected[0]!.fault),
    case_id: affected[0]!.case.id,
  }
}

function erroredChecks(tallies: readonly Tally[], rows: readonly PropertyRow[], limit?: number): Notice {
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
