import type { Acceptance, CaseRow, PropertyRow, Rows, SliceRow, TestName, Violation } from '../domain/decision.ts'
import { isSome, type KnownFinding } from '../domain/findings.ts'
import { acceptedMove, acceptedTests } from './acceptance.ts'
import { beforeAfter } from './before-after.ts'
import { allEnvironmentChanges } from './environment-changes.ts'
import { blockingTests, type Flagged, keyOf, reshuffleRows } from './flagged.ts'
import { metricRow } from './metric-test.ts'
import { hasTooManyErrors, missingEvidence } from './missing-evidence.ts'
import type { Refilled } from './pool-rounds.ts'
import { hasRegressed, isCutShortAtLevel, type RateTest } from './rate-test.ts'
import { caseRows } from './rows/case-rows.ts'
import { floorRows } from './rows/floor-rows.ts'
import { passKOf } from './rows/pass-k-of.ts'
import { propertyRows } from './rows/property-rows.ts'
import { sliceRows } from './rows/slice-rows.ts'
import { shiftsOf } from './shifts/shifts.ts'
import type { Ending, Standing } from './standing.ts'
import { falseBlockChances, violationsOf } from './violations.ts'
import { comparisonWarnings } from './warnings/comparison-warnings.ts'
import { suiteWarnings } from './warnings/suite-warnings.ts'

export interface Assessment {
  rows: Rows
  findings: KnownFinding[]
}

/** What the runs show. Each kind is one finding, however many cases it concerns. */
export function assess(standing: Standing, ending: Ending, refilled: Refilled): Assessment {
  const { suite, family, tallies, baseline, job } = standing
  const violations = violationsOf(standing)
  const properties = propertyRows(standing, job === 'baseline' ? falseBlockChances(standing, refilled) : undefined)
  const floors = floorRows(standing)
  const missed = floors.filter((floor) => floor.missed)

  const unsound = unsoundTests(standing, properties)
  const blocking = (condition: typeof hasRegressed): [RateTest, Flagged][] =>
    [...regressionsOf(standing, ending.accepted, condition)].filter(([test]) => !unsound.has(test))
  const cleared = new Set(ending.cleared?.map(keyOf))
  const regressions = new Map(blocking(hasRegressed).filter(([, flagged]) => !cleared.has(keyOf(flagged))))
  const metrics = family.metrics.map((test) => metricRow(test, acceptedMove(test, ending.accepted)))
  const moved = metrics.filter((row) => row.blocks)
  const cutShort = !ending.budgetEnded
    ? []
    : [
        ...blocking(isCutShortAtLevel).map(([, flagged]) => nameOf(flagged)),
        ...metrics.flatMap(({ status, slice, metric }) =>
          status === 'inconclusive' ? { slice, property: metric } : [],
        ),
      ]

  const blocks = (test: RateTest): boolean => regressions.has(test)
  const slices = sliceRows(family.slices, suite.gate, blocks).map((row, index): SliceRow => {
    const { test } = family.slices[index]!
    return test && unsound.has(test) && row.status !== 'improved' ? { ...row, status: 'inconclusive' } : row
  })
  const cases = caseRows(standing, violations, blocks)
  const replies = beforeAfter(standing.comparisons, cases, slices)
  return {
    findings: [
      ...violated(violations.filter((violation) => violation.blocks)),
      ...missingEvidence(standing, ending, properties),
      ...(isSome(cutShort) ? [{ kind: 'budget_amid_evidence', verdict: 'error', tests: cutShort } as const] : []),
      ...(isSome(missed) ? [{ kind: 'floor', verdict: 'block', floors: missed } as const] : []),
      ...regressed(regressions),
      ...(isSome(moved) ? [{ kind: 'metric_regression', verdict: 'block', metrics: moved } as const] : []),
      ...comparisonWarnings(standing, ending, slices),
      ...suiteWarnings(standing, properties, floors),
      ...replies.hints,
    ],
    rows: {
      runs: cases.reduce((sum, row) => sum + row.runs, 0),
      errors: cases.reduce((sum, row) => sum + row.errors, 0),
      violations,
      slices,
      cases,
      properties,
      floors,
      metrics: metrics.length > 0 ? metrics : undefined,
      reshuffle: reshuffleRows(family, excusedProperties(slices, cases)),
      shifts: shiftsOf(standing),
      pass_k: passKOf(standing.comparisons),
      environment_changes: allEnvironmentChanges(suite, tallies, baseline),
      before_after: replies.pairs,
    },
  }
}

/** The tests that block, before any look at the base as it is today. */
export function regressionsOf(
  { family, suite: { gate } }: Standing,
  accepted: Acceptance | undefined,
  condition = hasRegressed,
): Map<RateTest, Flagged> {
  const isAccepted = acceptedTests(family, accepted, gate.min_drop)
  return blockingTests(family, gate, (test) => condition(test, gate.min_drop) && !isAccepted(test))
}

function excusedProperties(slices: readonly SliceRow[], cases: readonly CaseRow[]): string[] {
  const ofCases = cases.flatMap(({ properties }) => Object.entries(properties))
  const rows = [...slices.map((row) => [row.property, row] as const), ...ofCases]
  return [...new Set(rows.filter(([, row]) => row.status === 'regressed' && !row.blocks).map(([id]) => id))]
}

function violated(violations: readonly Violation[]): KnownFinding[] {
  if (violations.length === 0) return []
  const properties = [...new Set(violations.map(({ property }) => property))]
  const cases = [...new Set(violations.map(({ case_id }) => case_id))]
  return [{ kind: 'violation', verdict: 'block', properties, cases }]
}

function regressed(regressions: ReadonlyMap<RateTest, Flagged>): KnownFinding[] {
  const falls = Array.from(regressions.values(), (flagged) => ({ ...nameOf(flagged), drop: flagged.drop }))
  return (['regression', 'case_regression'] as const).flatMap((kind) => {
    const tests = falls
      .filter(({ slice }) => (slice !== undefined) === (kind === 'regression'))
      .toSorted((a, b) => b.drop - a.drop)
    return isSome(tests) ? [{ kind, verdict: 'block', tests }] : []
  })
}

function nameOf({ slice, case_id, property }: Flagged): TestName {
  return { slice, case_id, property }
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
