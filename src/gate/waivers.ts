import type { Case } from '../domain/case.ts'
import { isSome, type KnownFinding } from '../domain/findings.ts'
import type { Suite, Waiver } from '../domain/suite.ts'
import { isInSlice } from './comparison.ts'

export function waiverFor(suite: Suite, testCase: Case, propertyId: string, now: Date): Waiver | undefined {
  return suite.waivers.find(
    (waiver) => waiver.property === propertyId && covers(waiver, testCase) && holds(waiver, now),
  )
}

export function expiredWaivers(suite: Suite, now: Date): KnownFinding[] {
  const waivers = suite.waivers.filter((waiver) => !holds(waiver, now))
  return isSome(waivers) ? [{ kind: 'waiver_expired', waivers }] : []
}

function covers({ case_id, slices }: Waiver, testCase: Case): boolean {
  if (case_id !== undefined && case_id !== testCase.id) return false
  return !slices?.length || slices.some((slice) => isInSlice(testCase, slice))
}

function holds(waiver: Waiver, now: Date): boolean {
  return now.toISOString().slice(0, 10) <= waiver.until
}
