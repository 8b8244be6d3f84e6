import type { Case } from '../domain/case.ts'

/** Whether a script or a recording stands in for the application's model, so that the case needs no key for it. */
export function callsNoModel(testCase: Pick<Case, 'gateway' | 'environment'>, record = false): boolean {
  return testCase.gateway?.script !== undefined || (testCase.environment.mode === 'replay' && !record)
}
