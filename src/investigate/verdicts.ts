import type { Case } from '../domain/case.ts'
import type { Property } from '../domain/property.ts'
import type { CheckedRun, Outcome, Status } from '../domain/run.ts'

export interface Failures {
  failed: number
  runs: number
}

export function own<Value>(record: Record<string, Value> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined
}

/** Whether the run, or for a relation the run of its changed request, ended in error. */
export function endedInError(run: CheckedRun, property: Property): boolean {
  return Boolean(run.error ?? own(run.follow_ups, property.id)?.error)
}

/** What a run says of a property. A crash is no failure of it, unless an invariant was violated before the crash. */
export function verdictOf(run: CheckedRun, property: Property): Status {
  const status = own(run.outcomes, property.id)?.status ?? 'error'
  if (!endedInError(run, property)) return status
  return status === 'fail' && property.severity === 'blocking' ? 'fail' : 'error'
}

/** Why a run gave no verdict, or what it found. */
export function outcomeIn(run: CheckedRun, property: Property): Outcome {
  const status = verdictOf(run, property)
  const fault = run.error ?? own(run.follow_ups, property.id)?.error
  if (status === 'error' && fault) return { status, evidence: fault.message }
  return { ...own(run.outcomes, property.id), status }
}

/** The failures among the verdicts that are no errors. */
export function failuresOf(statuses: Status[]): Failures {
  const decided = statuses.filter((status) => status !== 'error')
  return { failed: decided.filter((status) => status === 'fail').length, runs: decided.length }
}

/** The case with these properties alone, so that no other judge or relation is paid for. */
export function withOnly(testCase: Case, ...ids: string[]): Case {
  return { ...testCase, properties: testCase.properties.filter(({ id }) => ids.includes(id)) }
}
