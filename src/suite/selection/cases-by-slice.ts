import { ALL, type Case } from '../../domain/case.ts'
import { groupBy } from '../group-by.ts'

export function casesBySlice(cases: readonly Case[]): Map<string, Case[]> {
  return groupBy(cases, ({ slices }) => [ALL, ...slices])
}
