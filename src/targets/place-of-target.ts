import type { Case } from '../domain/case.ts'
import type { Place } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import { readEntries } from '../files/read-entries.ts'

/** Where a case's target is written. A loaded suite keeps no such place, so its file is read again for a problem. */
export async function placeOfTarget(testCase: Case, { file }: Suite): Promise<Place> {
  if ('target' in testCase.written) return testCase.place
  const read = await readEntries(file, { keyColumn: 'id' }).catch(() => undefined)
  return read?.[0]?.placeOf(['target', testCase.target.kind]) ?? { file }
}
