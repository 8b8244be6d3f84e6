import type { CheckItem } from '../../checking/run-checks.ts'
import { canonicalJson } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { Property } from '../../domain/property.ts'
import type { CheckedRun, Status } from '../../domain/run.ts'
import { code, plural } from '../../domain/text.ts'
import { applyChange } from '../../relations/apply-change.ts'
import type { Lab } from '../lab.ts'
import { statusIn } from '../outcomes.ts'
import { withOnly } from '../with-only.ts'
import type { Experiment, Symptom } from './diagnosis.ts'

const REPEATS = 20
const NAME = 'one reply, checked again'

/** Holds the reply constant: does the oracle agree with itself? */
export async function checkAgain(lab: Lab, symptom: Symptom): Promise<Experiment | undefined> {
  const { property, failing, passing } = symptom
  if (!property) return undefined
  const failed = failing[0]!
  const first = await checkRunAgain(lab, symptom, property, failed)
  // An oracle that nearly always fails this reply shows its other mind on an equal reply that it passed.
  const twin = passing.find((run) => canonicalJson(run.output) === canonicalJson(failed.output))
  if (first.found || !first.made || !twin || symptom.kind !== 'failure') return first
  const second = await checkRunAgain(lab, symptom, property, twin)
  return second.found ? second : first
}

async function checkRunAgain(lab: Lab, symptom: Symptom, property: Property, run: CheckedRun): Promise<Experiment> {
  const item = itemOf(lab, symptom, property, run)
  const again = await lab.check(Array.from({ length: REPEATS }, () => item))
  if (again.length === 0) return { name: NAME, made: false, result: 'Triage had to stop before it.' }

  const decided = symptom.failing.includes(run) ? 'fail' : 'pass'
  const was = symptom.kind === 'unchecked' ? 'error' : decided
  const opposite = was === 'pass' ? 'fail' : 'pass'
  const statuses = again.map((other): Status => {
    if (property.scope === 'run') return statusIn(other, property)
    const [before, now] = [run, other].map(({ observed }) => canonicalJson(ownValue(observed, property.id)))
    return before === now ? was : opposite
  })
  const count = (wanted: Status): number => statuses.filter((status) => status === wanted).length
  const errors = count('error') > 0 ? `, and ended in error ${plural(count('error'), 'time')}` : ''
  const result = `Run ${run.run} was checked ${REPEATS} more times: it failed ${count('fail')}, and passed ${count('pass')}${errors}.`
  if (was !== 'error' && count('error') === REPEATS) return { name: NAME, made: false, result }

  // An outage of the judge is not a second opinion.
  if (!statuses.some((status) => status !== was && status !== 'error')) return { name: NAME, made: true, result }
  const found =
    was === 'error'
      ? {
          summary: `The oracle of ${code(property.id)} can check the same reply at one time, and not at another.`,
          next_step: "Look at the oracle's own errors: its endpoint, its rate limit or its timeout.",
        }
      : {
          summary: `The oracle of ${code(property.id)} disagrees with itself on one recorded reply.`,
          next_step:
            'Make it steady: use a deterministic oracle, or give the judge a narrower question and temperature 0. Then measure it with `passband calibrate`.',
        }
  return { name: NAME, made: true, result, found: { cause: 'evaluator', ...found } }
}

function itemOf(lab: Lab, symptom: Symptom, property: Property, checked: CheckedRun): CheckItem {
  const testCase = withOnly(symptom.case, property.id)
  const { outcomes: _, observed: __, claims: ___, check_usage: ____, follow_ups: followUps, ...run } = checked
  const followUp = ownValue(followUps, property.id)
  if (!property.change) return { case: testCase, run }
  const changed = applyChange(testCase, property.change, { seed: run.seed, suite: lab.suite })
  if ('error' in changed) return { case: testCase, run, followUps: { [property.id]: changed } }
  return { case: testCase, run, followUps: followUp && { [property.id]: { case: changed.case, run: followUp } } }
}
