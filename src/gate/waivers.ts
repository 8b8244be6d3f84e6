import type { Case } from '../domain/case.ts'
import type { Notice } from '../domain/notice.ts'
import type { Suite, Waiver } from '../domain/suite.ts'
import { listNames, plural } from '../domain/text.ts'
import { isInSlice } from './comparison.ts'

export function waiverFor(suite: Suite, testCase: Case, propertyId: string, now: Date): Waiver | undefined {
  return suite.waivers.find(
    (waiver) => waiver.property === propertyId && covers(waiver, testCase) && holds(waiver, now),
  )
}

export function expiredWaivers(suite: Suite, now: Date): Notice[] {
  const expired = suite.waivers.filter((waiver) => !holds(waiver, now))
  const [first] = expired
  if (!first) return []
  const names = listNames([...new Set(expired.map(({ property }) => property))])
  const message =
    expired.length === 1
      ? `The waiver of ${names} ended on ${first.until}, and excuses nothing now.`
      : `${plural(expired.length, 'waiver')} have ended, and excuse nothing now: ${names}.`
  const remedy = 'Remove it from `waivers` if the violation is mended, or else move `until`.'
  return [{ kind: 'waiver_expired', message, remedy }]
}

function covers({ case_id, slices }: Waiver, testCase: Case): boolean {
  if (case_id !== undefined && case_id !== testCase.id) return false
  return !slices?.length || slices.some((slice) => isInSlice(testCase, slice))
}

function holds(waiver: Waiver, now: Date): boolean {
  return now.toISOString().slice(0, 10) <= waiver.until
}
