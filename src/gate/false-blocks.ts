import type { Case } from '../domain/case.ts'
import type { Property } from '../domain/property.ts'
import { emptyTally, type Tally } from '../domain/tally.ts'
import { checksOf, failuresIn, pooledChecks } from './outcomes.ts'
import { firstRuns, isRecorded } from './planned-runs.ts'
import type { Refilled } from './pool-rounds.ts'
import type { Standing } from './standing.ts'
import { waiverFor } from './waivers.ts'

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
