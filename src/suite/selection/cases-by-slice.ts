import { ALL, type Case } from '../../domain/case.ts'
import { groupByEach } from '../../domain/group-by.ts'

export function casesBySlice(cases: readonly Case[]): Map<string, Case[]> {
  return groupByEach(cases, ({ slices }) => [ALL, ...slices])
}
