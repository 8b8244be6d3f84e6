import type { Case } from '../domain/case.ts'
import { asText } from '../domain/json.ts'
import { ownValue } from '../domain/own-value.ts'
import type { Property } from '../domain/property.ts'
import type { CheckedRun, Outcome } from '../domain/run.ts'
import type { Lab } from './lab.ts'
import { endedInError, type Failures, failuresOf, outcomeIn } from './outcomes.ts'

const REPLY_CHARS = 4000

/** One chance for a property to fail: a run, or for an oracle that looks at all runs, as many as the gate would make. */
export interface Trial extends Outcome {
  /** A run of it ended in error, perhaps after it had violated the property. */
  crashed: boolean
  /** The start of the output that failed, where one output decides. */
  failingReply?: string
}

export interface Measured extends Failures {
  /** The trials that could not be checked. They are not among `runs`. */
  errors: number
  /** The evidence of the first failure, or else of the first error. */
  evidence?: string
}

export function runsPerTrial(testCase: Case, property: Property): number {
  return property.scope === 'case' ? Math.max(2, testCase.sampling_policy.runs) : 1
}

export function unitOf(property: Property): string {
  return property.scope === 'case' ? 'set' : 'run'
}

/** Fresh trials. They are fewer than asked for if the lab has stopped. */
export async function makeTrials(lab: Lab, testCase: Case, property: Property, count: number): Promise<Trial[]> {
  return trialsOf(lab, testCase, property, await lab.run(testCase, count * runsPerTrial(testCase, property)))
}

export function trialsOf(lab: Lab, testCase: Case, property: Property, runs: CheckedRun[]): Trial[] {
  if (property.scope === 'run') return runs.map((run) => trialOf(run, property))
  const size = runsPerTrial(testCase, property)
  return Array.from({ length: Math.floor(runs.length / size) }, (_, index): Trial => {
    const set = runs.slice(index * size, (index + 1) * size)
    const fault = set.find(({ error }) => error)?.error
    if (fault) return { status: 'error', evidence: fault.message, crashed: true }
    return { ...checkTogether(lab, testCase, property, set), crashed: false }
  })
}

function trialOf(run: CheckedRun, property: Property): Trial {
  const trial = { ...outcomeIn(run, property), crashed: endedInError(run, property) }
  if (trial.status !== 'fail' || trial.crashed || property.change) return trial
  const { output } = (trial.turn === undefined ? undefined : run.turns?.[trial.turn - 1]) ?? run
  return { ...trial, failingReply: asText(output).slice(0, REPLY_CHARS) }
}

/** The outcome of an oracle that looks at all runs, on these. */
export function checkTogether(lab: Lab, testCase: Case, { id }: Property, runs: CheckedRun[]): Outcome {
  const values = runs.map((run) => ownValue(run.observed, id)).filter((value) => value !== undefined)
  return ownValue(lab.checker.checkCase(testCase, { [id]: values }), id) ?? { status: 'error' }
}

export function measuredOf(trials: Trial[]): Measured {
  const failures = failuresOf(trials.map(({ status }) => status))
  const telling = trials.find(({ status }) => status === 'fail') ?? trials.find(({ status }) => status === 'error')
  return { ...failures, errors: trials.length - failures.runs, evidence: telling?.evidence }
}
