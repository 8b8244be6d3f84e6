import type { Case } from '../domain/case.ts'
import { isSome, type KnownFinding } from '../domain/findings.ts'
import { isInvariant } from '../domain/property.ts'
import type { Suite, Waiver } from '../domain/suite.ts'
import { type Comparison, isComparable, isInSlice } from './comparison.ts'
import { type ComparedSeries, isCompared, Series } from './series.ts'
import type { GateInput } from './standing.ts'

export function waiverFor(suite: Suite, testCase: Case, propertyId: string, now: Date): Waiver | undefined {
  return suite.waivers.find(
    (waiver) => waiver.property === propertyId && covers(waiver, testCase) && holds(waiver, now),
  )
}

/** The checks of the invariants that are waived both here and in the base, which must not fail more often than there. */
export function waivedSeries(
  { suite, baseWaivers = [], now }: GateInput,
  comparisons: readonly Comparison[],
): ComparedSeries[] {
  if (baseWaivers.length === 0) return []
  return comparisons.flatMap(({ tally, pooled }) =>
    tally.case.properties
      .filter((property) => isInvariant(property) && property.scope === 'run')
      .filter(({ id }) => isComparable(tally.case, pooled, id) && waiverFor(suite, tally.case, id, now))
      .filter(({ id }) => baseWaivers.some((waiver) => waiver.property === id && covers(waiver, tally.case)))
      .map(({ id }) => new Series(tally, [id], true, pooled))
      .filter(isCompared),
  )
}

export function expiredWaivers(suite: Suite, now: Date): KnownFinding[] {
  const waivers = suite.waivers.filter((waiver) => !holds(waiver, now))
  return isSome(waivers) ? [{ kind: 'waiver_expired', waivers }] : []
}

function covers({ case_id, slices }: Pick<Waiver, 'case_id' | 'slices'>, testCase: Case): boolean {
  if (case_id !== undefined && case_id !== testCase.id) return false
  return !slices?.length || slices.some((slice) => isInSlice(testCase, slice))
}

function holds(waiver: Waiver, now: Date): boolean {
  return now.toISOString().slice(0, 10) <= waiver.until
}
