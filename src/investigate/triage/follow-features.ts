import { plural } from '../../domain/text.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { pValue } from '../../report/words/figures.ts'
import { ofRuns } from '../phrases.ts'
import { type Association, associations } from './association.ts'
import type { Experiment, Symptom } from './diagnosis.ts'
import { runFeatures } from './run-features.ts'

/** For the features of both kinds together, at each of the three looks that triage may take. */
const LEVEL = 0.01
/** A feature this close to the level is worth more runs. */
const SUGGESTIVE = 0.25

const KINDS = {
  environment: {
    name: 'fingerprints and faults',
    absent:
      'No run reports a `fingerprint`, and none met a transient fault. Return one from the target, or use the gateway.',
    steady: 'The fingerprint was the same in every run, and no transient fault set some runs apart.',
    nextStep:
      'Pin that part of the environment, or make the application cope with it. The case and its property can stay.',
  },
  input: {
    name: 'retrieved documents and tool results',
    absent: 'No run reports its `context` or the results of its tools, so they could not be compared.',
    steady: 'Every run had the same documents, and the same results for the same calls.',
    nextStep:
      'This is a defect with a narrow trigger. `passband promote` freezes a failing run as a case, and `passband shrink` cuts that down.',
  },
}

type Kind = keyof typeof KINDS

function testsOf(symptom: Symptom, redactor: Redactor): Record<Kind, Association[]> {
  const { environment, input } = runFeatures(symptom, redactor)
  const failed = [...symptom.failing.map(() => true), ...symptom.passing.map(() => false)]
  const all = associations(new Map([...environment, ...input]), failed, LEVEL)
  const isEnvironment = ({ names }: Association): boolean => environment.has(names[0]!)
  return { environment: all.filter(isEnvironment), input: all.filter((found) => !isEnvironment(found)) }
}

/** Whether more runs might settle that the failures follow a feature. */
export function isUnsettled(symptom: Symptom, redactor: Redactor): boolean {
  const { environment, input } = testsOf(symptom, redactor)
  const least = Math.min(environment[0]?.p ?? 1, input[0]?.p ?? 1)
  return least > LEVEL && least <= SUGGESTIVE
}

/** Whether the failures of one case follow its environment, or what it was given. */
export function followFeatures(kind: Kind, symptom: Symptom, redactor: Redactor): Experiment {
  const { name, absent, steady, nextStep } = KINDS[kind]
  if (symptom.passing.length === 0) return { name, made: false, result: 'There is no passing run to compare with.' }
  const tests = testsOf(symptom, redactor)[kind]
  const [best] = tests
  if (!best) {
    const made = [...symptom.failing, ...symptom.passing].some((run) =>
      kind === 'environment'
        ? run.fingerprint
        : (run.context ?? symptom.case.context ?? run.tool_calls?.find(({ result }) => result !== undefined)),
    )
    return { name, made, result: made ? steady : absent }
  }
  const feature = best.names.slice(0, 2).join(' and ')
  const counts = `${ofRuns(best.having)} failed when ${feature}, and ${ofRuns(best.lacking)} otherwise`
  const test = `${pValue(best.p)}, corrected; ${plural(tests.length, 'feature')} varied`
  if (best.p > LEVEL)
    return { name, made: true, p_value: best.p, result: `Chance explains the strongest link: ${counts} (${test}).` }
  const found = { cause: kind, summary: `The failures come when ${feature}.`, next_step: nextStep }
  return { name, made: true, p_value: best.p, result: `${counts} (${test}).`, found }
}
