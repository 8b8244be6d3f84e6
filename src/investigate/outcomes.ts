import { ownValue } from '../domain/own-value.ts'
import type { Property } from '../domain/property.ts'
import type { CheckedRun, Outcome, Status } from '../domain/run.ts'

export interface Failures {
  failed: number
  runs: number
}

/** Whether the run, or for a relation the run of its changed request, ended in error. */
export function endedInError(run: CheckedRun, property: Property): boolean {
  return Boolean(run.error ?? ownValue(run.follow_ups, property.id)?.error)
}

/** What a run says of a property. A crash is no failure of it, unless an invariant was violated before the crash. */
export function statusIn(run: CheckedRun, property: Property): Status {
  const status = ownValue(run.outcomes, property.id)?.status ?? 'error'
  if (!endedInError(run, property)) return status
  return status === 'fail' && property.severity === 'blocking' ? 'fail' : 'error'
}

/** Why a run could not be checked, or what it found. */
export function outcomeIn(run: CheckedRun, property: Property): Outcome {
  const status = statusIn(run, property)
  const fault = run.error ?? ownValue(run.follow_ups, property.id)?.error
  if (status === 'error' && fault) return { status, evidence: fault.message }
  return { ...ownValue(run.outcomes, property.id), status }
}

/** The failures among the outcomes that are no errors. */
export function failuresOf(statuses: Status[]): Failures {
  const decided = statuses.filter((status) => status !== 'error')
  return { failed: decided.filter((status) => status === 'fail').length, runs: decided.length }
}
