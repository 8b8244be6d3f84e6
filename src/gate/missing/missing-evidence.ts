import type { PropertyRow } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Ending, Standing } from '../standing.ts'
import { erroredChecks } from './errored-checks.ts'
import { erroredRuns } from './errored-runs.ts'
import { uncheckedInvariants } from './unchecked-invariants.ts'
import { excusedCases, unrunCases, wasUnavailable } from './unrun-cases.ts'

/** What could not be run or checked: what makes the verdict `error`, and what stays within the limits. */
export function missingEvidence(
  { suite, tallies }: Standing,
  ending: Ending,
  properties: readonly PropertyRow[],
): { errors: Notice[]; warnings: Notice[] } {
  const excused = ending.excuseUnrun ? tallies.filter(wasUnavailable) : []
  const counted = excused.length > 0 ? tallies.filter((tally) => !wasUnavailable(tally)) : tallies
  const runs = erroredRuns(counted, suite.gate.max_error_rate)
  const checks = erroredChecks(counted, properties, suite.gate.max_error_rate)
  return {
    errors: [...unrunCases(counted, ending), ...uncheckedInvariants(counted), ...runs.over, ...checks.over],
    warnings: [...excusedCases(excused), ...runs.within, ...checks.within],
  }
}
