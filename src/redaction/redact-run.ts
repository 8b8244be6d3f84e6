import type { CheckedRun, Outcome, Run } from '../domain/run.ts'
import { mapTexts, type Replace } from './map-texts.ts'
import type { Redactor } from './redactor.ts'

/**
 * A run that may be stored and shown. The names of its case and properties, and our own words and figures, stay as they are.
 * It is the run itself if there is nothing to hide in it.
 */
export function redactRun(run: CheckedRun, redactor: Redactor, inObserved: Replace = redactor.text): CheckedRun {
  if (redactor.value(run) === run) return run
  const { outcomes, observed, metrics, follow_ups: followUps, ...rest } = run
  return {
    ...redactReply(rest, redactor),
    outcomes: mapValues(outcomes, (outcome): Outcome => ({
      ...redactValues(outcome, redactor),
      status: outcome.status,
    })),
    observed: observed && mapValues(observed, (value) => mapTexts(value, inObserved)),
    metrics: mapValues(metrics, (metric) => (typeof metric === 'number' ? metric : redactor.value(metric))),
    follow_ups: followUps && mapValues(followUps, (followUp) => redactReply(followUp, redactor)),
  }
}

function redactReply<Made extends Run>(run: Made, redactor: Redactor): Made {
  const error = run.error && { ...redactValues(run.error, redactor), kind: run.error.kind }
  return { ...redactValues(run, redactor), case_id: run.case_id, seed: run.seed, ...(error && { error }) }
}

function redactValues<Fields extends object>(fields: Fields, redactor: Redactor): Fields {
  return mapValues(fields as Record<string, unknown>, (value) => redactor.value(value)) as Fields
}

function mapValues<Value>(record: Record<string, Value>, map: (value: Value) => Value): Record<string, Value> {
  const mapped: Record<string, Value> = {}
  for (const [key, value] of Object.entries(record)) mapped[key] = map(value)
  return mapped
}
