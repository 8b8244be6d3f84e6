import type { Decision, PropertyRow, SliceRow } from '../domain/decision.ts'
import { beforeAfter } from './before-after.ts'
import { allEnvironmentChanges } from './environment-changes.ts'
import { falseBlockChances } from './false-blocks.ts'
import { blockingTests, type Flagged, keyOf } from './flagged.ts'
import { hasTooManyErrors } from './missing/errored-checks.ts'
import { missingEvidence } from './missing/missing-evidence.ts'
import { uncheckedFloors } from './missing/unchecked-floors.ts'
import type { Refilled } from './pool-rounds.ts'
import { hasRegressed, isCutShortAtLevel, type RateTest } from './rate-test.ts'
import { reasonsOf } from './reasons.ts'
import { caseRows } from './rows/case-rows.ts'
import { floorRows } from './rows/floor-rows.ts'
import { passKOf } from './rows/pass-k-of.ts'
import { propertyRows } from './rows/property-rows.ts'
import { sliceRows } from './rows/slice-rows.ts'
import { shiftsOf } from './shifts/shifts.ts'
import type { Ending, Standing } from './standing.ts'
import { violationsOf } from './violations.ts'
import { warningsOf } from './warnings/warnings.ts'

export function decide(standing: Standing, ending: Ending, refilled: Refilled): Decision {
  const { suite, family, tallies, baseline, job } = standing
  const violations = violationsOf(standing)
  const properties = propertyRows(standing, job === 'baseline' ? falseBlockChances(standing, refilled) : undefined)
  const missing = missingEvidence(standing, ending, properties)
  const floors = floorRows(standing)
  const unsound = unsoundTests(standing, properties)
  const regressions = blockingRegressions(standing, ending, unsound)
  const cutShort = blockingTests(family, suite.gate, (test) => {
    return ending.budgetEnded && !ending.accepted && !unsound.has(test) && isCutShortAtLevel(test, suite.gate.min_drop)
  })

  const blocks = (test: RateTest): boolean => regressions.has(test)
  const slices = sliceRows(family.slices, suite.gate, blocks).map((row, index): SliceRow => {
    const { test } = family.slices[index]!
    return test && unsound.has(test) && row.status !== 'improved' ? { ...row, status: 'inconclusive' } : row
  })
  const cases = caseRows(standing, violations, blocks)
  const reasons = reasonsOf({
    violations,
    errors: missing.errors.length > 0 ? missing.errors : uncheckedFloors(standing),
    cutShort: [...cutShort.values()],
    floors,
    regressions,
  })
  const replies = beforeAfter(standing.comparisons, cases, slices)
  return {
    verdict: reasons[0]?.verdict ?? 'pass',
    reasons,
    warnings: [...missing.warnings, ...warningsOf(standing, ending, { slices, properties, floors }), ...replies.hints],
    runs: cases.reduce((sum, row) => sum + row.runs, 0),
    errors: cases.reduce((sum, row) => sum + row.errors, 0),
    violations,
    slices,
    cases,
    properties,
    floors,
    shifts: shiftsOf(standing),
    pass_k: passKOf(standing.comparisons),
    environment_changes: allEnvironmentChanges(suite, tallies, baseline),
    before_after: replies.pairs,
  }
}

function blockingRegressions(
  { suite, family }: Standing,
  { accepted, cleared = [] }: Ending,
  unsound: ReadonlySet<RateTest>,
): Map<RateTest, Flagged> {
  if (accepted) return new Map()
  const clearedKeys = new Set(cleared.map(keyOf))
  const regressed = blockingTests(family, suite.gate, (test) => hasRegressed(test, suite.gate.min_drop))
  return new Map([...regressed].filter(([test, flagged]) => !unsound.has(test) && !clearedKeys.has(keyOf(flagged))))
}

/**
 * While one of its properties cannot be checked, `*` sees the others' failures but few passes. The verdict is `error`
 * then, and a judge that is down must not be reported as a regression too.
 */
function unsoundTests({ suite, family }: Standing, properties: readonly PropertyRow[]): Set<RateTest> {
  const erroring = properties.filter((row) => row.enforced && hasTooManyErrors(row, suite.gate.max_error_rate))
  if (erroring.length === 0) return new Set()
  const ids = new Set(erroring.map(({ id }) => id))
  const isAffected = ({ series }: RateTest): boolean =>
    series.some((one) => one.ids.length > 1 && one.ids.some((id) => ids.has(id)))
  return new Set(family.enforced.filter(isAffected))
}
