import type { Pool } from '../domain/baseline.ts'
import type { Case } from '../domain/case.ts'
import type { Violation } from '../domain/decision.ts'
import { isInvariant, type Property } from '../domain/property.ts'
import type { Suite } from '../domain/suite.ts'
import { emptyTally, isRepeat, type Tally } from '../domain/tally.ts'
import { atMost } from '../stats/at-most.ts'
import type { Counts, Stratum } from '../stats/counts.ts'
import { exactP } from '../stats/exact-test.ts'
import { environmentChanges } from './environment-changes.ts'
import { checksOf, failuresIn, pooledChecks } from './outcomes.ts'
import { firstRuns, isRecorded } from './planned-runs.ts'
import type { Refilled } from './pool-rounds.ts'
import { hasRegressed } from './rate-test.ts'
import type { Standing } from './standing.ts'
import { waiverFor } from './waivers.ts'

/** The blocking properties that the baseline saw violated, in any case that still has them as they were. */
export function violatedInBaseline(suite: Suite, baseline: Pool | undefined): Set<string> {
  const violated = new Set<string>()
  if (!baseline) return violated
  for (const testCase of suite.cases) {
    for (const property of testCase.properties) {
      if (property.severity !== 'blocking' || violated.has(property.id)) continue
      const checks = pooledChecks(testCase, property, baseline)
      if (checks && failuresIn(checks) > 0) violated.add(property.id)
    }
  }
  return violated
}

/** Those that block come first. */
export function violationsOf(standing: Standing): Violation[] {
  const { suite, baseline, comparisons, now } = standing
  const failed = comparisons.flatMap(({ tally }) =>
    tally.case.properties
      .filter((property) => isInvariant(property) && failuresIn(checksOf(tally, property)) > 0)
      .map((property) => ({ tally, property })),
  )
  if (failed.length === 0) return []

  const isMoreFrequent = (strata: Stratum[]): boolean => atMost(exactP(strata), suite.gate.alpha)
  const known = [...violatedInBaseline(suite, baseline)]
  const existing = new Set(known.filter((id) => !isMoreFrequent(suiteStrata(standing, id))))
  // A new or edited case is in no stratum, so only the totals can show that it makes the suite violate more often.
  const risenInTotal = new Set(known.filter((id) => isMoreFrequent([suiteTotals(standing, id)])))
  const outgrown = standing.family.waived.filter((test) => hasRegressed(test, suite.gate.min_drop))
  const risen = new Set(outgrown.flatMap(({ series }) => series.map(({ tally, ids }) => `${ids[0]} ${tally.case.id}`)))

  const violations = failed.map(({ tally, property }): Violation => {
    const head = checksOf(tally, property)
    const base = pooledChecks(tally.case, property, baseline)
    const waiver = waiverFor(suite, tally.case, property.id, now)
    const hasRisen = (): boolean => (base ? isMoreFrequent([{ base, head }]) : risenInTotal.has(property.id))
    const failures = tally.runs.filter(({ outcomes }) => outcomes[property.id] === 'fail')
    const isRepeated =
      failures.length > 0
        ? failures.every(({ before }) => before?.[property.id] === 'fail')
        : isRepeat(tally) && base?.passed === 0
    const isExisting = isRepeated || (existing.has(property.id) && !hasRisen())
    const unwaivedStatus = isExisting ? 'existing' : 'new'
    const isPastWaiver = risen.has(`${property.id} ${tally.case.id}`)
    const changes = environmentChanges(suite, tally, baseline)
    return {
      case_id: tally.case.id,
      property: property.id,
      failed: failuresIn(head),
      runs: head.runs,
      status: isPastWaiver ? 'new' : waiver ? 'waived' : unwaivedStatus,
      blocks: isPastWaiver || (!waiver && !isRepeated && (!isExisting || suite.gate.existing_violations === 'block')),
      baseline: base ? { failed: failuresIn(base), runs: base.runs } : null,
      ...(waiver && { waiver: { reason: waiver.reason, until: waiver.until } }),
      ...(changes.length > 0 && { environment_changes: changes }),
    }
  })
  const rank = ({ blocks, status }: Violation): number => (blocks ? 0 : 2) + (status === 'new' ? 0 : 1)
  return violations.toSorted((a, b) => rank(a) - rank(b))
}

function suiteStrata({ comparisons, baseline }: Standing, propertyId: string): Stratum[] {
  return comparisons.flatMap(({ tally }) => {
    const property = invariantOf(tally.case, propertyId)
    const base = property && pooledChecks(tally.case, property, baseline)
    return base ? [{ base, head: checksOf(tally, property) }] : []
  })
}

/** All the checks of this job against all those of the baseline, whichever cases they are of. */
function suiteTotals({ suite, comparisons, baseline }: Standing, propertyId: string): Stratum {
  const base = suite.cases.map((testCase) => {
    const property = invariantOf(testCase, propertyId)
    return property && pooledChecks(testCase, property, baseline)
  })
  const head = comparisons.map(({ tally }) => {
    const property = invariantOf(tally.case, propertyId)
    return property && checksOf(tally, property)
  })
  return { base: totalOf(base), head: totalOf(head) }
}

function invariantOf({ properties }: Case, id: string): Property | undefined {
  return properties.find((property) => property.id === id && isInvariant(property))
}

function totalOf(counts: (Counts | undefined)[]): Counts {
  return {
    passed: counts.reduce((sum, one) => sum + (one?.passed ?? 0), 0),
    runs: counts.reduce((sum, one) => sum + (one?.runs ?? 0), 0),
  }
}

/**
 * By blocking property: the chance that it would block an unchanged pull request that selects every case, at the rates
 * of the fresh and the pooled runs. One that is not enforced is treated as if it were, since that is how it is measured.
 */
export function falseBlockChances(standing: Standing, refilled: Refilled): Map<string, number> {
  const { suite, tallies } = standing
  const fresh = new Map(tallies.map((tally) => [tally.case.id, tally]))
  const chances = new Map<string, number>()
  for (const testCase of suite.cases) {
    for (const property of testCase.properties) {
      if (property.severity !== 'blocking') continue
      const tally = fresh.get(testCase.id) ?? emptyTally(testCase)
      const fires = chanceOfFiring(standing, tally, property, refilled)
      const isExcused = fires === 0 || isExcusedOnceKnown(standing, testCase, property)
      const soFar = chances.get(property.id) ?? 0
      chances.set(property.id, isExcused ? soFar : 1 - (1 - soFar) * (1 - fires))
    }
  }
  return chances
}

function isExcusedOnceKnown({ suite, now }: Standing, testCase: Case, { id }: Property): boolean {
  return suite.gate.existing_violations === 'warn' || waiverFor(suite, testCase, id, now) !== undefined
}

function chanceOfFiring({ baseline }: Standing, tally: Tally, property: Property, refilled: Refilled): number {
  const head = checksOf(tally, property)
  const isReplayed = isRecorded(tally.case) || property.scope === 'case'
  const isReplaced = head.runs > 0 && (isReplayed || refilled.cases.has(tally.case.id))
  const base = isReplaced ? undefined : pooledChecks(tally.case, property, baseline)
  const failures = failuresIn(head) + (base ? failuresIn(base) : 0)
  if (failures === 0) return 0
  if (isReplayed) return 1
  return 1 - (1 - failures / (head.runs + (base?.runs ?? 0))) ** firstRuns(tally)
}
