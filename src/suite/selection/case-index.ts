import { ALL, type Case } from '../../domain/case.ts'

/** The cases under each key that `keysOf` gives, in the suite's order. */
export function casesBy(cases: readonly Case[], keysOf: (testCase: Case) => readonly string[]): Map<string, Case[]> {
  const index = new Map<string, Case[]>()
  for (const testCase of cases) {
    for (const key of keysOf(testCase)) {
      const members = index.get(key)
      if (members) members.push(testCase)
      else index.set(key, [testCase])
    }
  }
  return index
}

export function casesBySlice(cases: readonly Case[]): Map<string, Case[]> {
  return casesBy(cases, ({ slices }) => [ALL, ...slices])
}
