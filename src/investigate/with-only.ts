import type { Case } from '../domain/case.ts'

/** The case with these properties alone, so that no other judge or relation is paid for. */
export function withOnly(testCase: Case, ...ids: string[]): Case {
  return { ...testCase, properties: testCase.properties.filter(({ id }) => ids.includes(id)) }
}
