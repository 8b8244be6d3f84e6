import type { Case } from '../../domain/case.ts'
import { canonicalJson } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { Property } from '../../domain/property.ts'
import type { CheckedRun, FaultKind, Status } from '../../domain/run.ts'
import type { Lab } from '../lab.ts'
import { checkTogether } from '../trials.ts'
import { endedInError, statusIn } from '../outcomes.ts'
import type { Symptom } from './diagnosis.ts'

const MOST_REFERENCES = 20

/** All that went wrong in these runs. */
export function symptomsOf(lab: Lab, testCase: Case, runs: CheckedRun[]): Symptom[] {
  const ofProperties = testCase.properties.flatMap((property): Symptom[] => {
    const statuses = statusesOf(lab, testCase, property, runs)
    const having = (status: Status): CheckedRun[] => runs.filter((_, index) => statuses[index] === status)
    const unchecked = having('error').filter((run) => !endedInError(run, property))
    return [
      { kind: 'failure', case: testCase, property, failing: having('fail'), passing: having('pass') },
      {
        kind: 'unchecked',
        case: testCase,
        property,
        failing: unchecked,
        passing: [...having('pass'), ...having('fail')],
      },
    ]
  })
  const ofFaults = (['crash', 'transient'] as const).map((kind): Symptom => {
    const failing = runs.filter((run) => faultOf(run) === kind)
    return { kind, case: testCase, failing, passing: runs.filter((run) => !faultOf(run)) }
  })
  return [...ofProperties, ...ofFaults].filter(({ failing }) => failing.length > 0)
}

/** Whether a later run shows the symptom, or `undefined` if it cannot tell. */
export function shows(
  lab: Lab,
  { kind, case: testCase, property, passing }: Symptom,
  run: CheckedRun,
): boolean | undefined {
  if (!property) return faultOf(run) === kind || (faultOf(run) ? undefined : false)
  if (kind === 'unchecked' && endedInError(run, property)) return undefined
  let status = statusIn(run, property)
  if (property.scope === 'case' && !run.error)
    status = checkTogether(lab, testCase, property, [passing[0] ?? run, run]).status
  if (kind === 'unchecked') return status === 'error'
  return status === 'error' ? undefined : status === 'fail'
}

export function faultIn(run: CheckedRun): CheckedRun['error'] {
  return run.error ?? Object.values(run.follow_ups ?? {}).find(({ error }) => error)?.error
}

function faultOf(run: CheckedRun): FaultKind | undefined {
  return faultIn(run)?.kind
}

function statusesOf(lab: Lab, testCase: Case, property: Property, runs: CheckedRun[]): Status[] {
  if (property.scope === 'run') return runs.map((run) => statusIn(run, property))
  const completed = runs.filter(({ error }) => !error)
  const together = (some: CheckedRun[]): Status => checkTogether(lab, testCase, property, some).status
  const whole = together(completed)
  if (whole !== 'fail') return runs.map(({ error }) => (error ? 'error' : whole))

  // No run fails such a property alone. Those that disagree with the commonest value stand for the failures.
  const distinct = new Map(completed.map((run) => [canonicalJson(ownValue(run.observed, property.id)), run]))
  const splits = [...distinct.values()]
    .slice(0, MOST_REFERENCES)
    .map((reference) => runs.map((run) => (run.error ? 'error' : together([reference, run]))))
  const agreeing = (split: Status[]): number => split.filter((status) => status === 'pass').length
  const best = splits.reduce((most, split) => (agreeing(split) > agreeing(most) ? split : most))
  return best.includes('fail') ? best : runs.map(({ error }) => (error ? 'error' : 'fail'))
}
