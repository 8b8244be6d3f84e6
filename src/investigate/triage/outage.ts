import type { Experiment, Symptom } from './diagnosis.ts'
import { faultIn } from './symptoms.ts'

const TRANSIENT =
  /(?<![:.#-])\b(?:429|50[234])\b|\b(?:rate.?limit\w*|too many requests|overloaded|(?:service|temporarily) unavailable|bad gateway|connection (?:reset|refused)|ECONN\w+|ETIMEDOUT)\b/i

const OUTAGE: Experiment = {
  name: 'fingerprints and faults',
  made: true,
  result: 'These runs ended in a transient fault that outlasted its retries.',
  found: {
    cause: 'environment',
    summary: 'A service that the application calls is refusing requests, or is down.',
    next_step: "Lower the target's `concurrency`, set its `rate_limit`, or raise its `retries`.",
  },
}

const UNMARKED: Experiment = {
  ...OUTAGE,
  result: 'Every one of these crashes tells of a transient fault. Its error has no `status`, so it was not retried.',
  found: {
    ...OUTAGE.found!,
    next_step: 'Let the error through with its `status`, so that it is retried and left out of the rates.',
  },
}

export function soundsTransient(message: string): boolean {
  return TRANSIENT.test(message)
}

/** The finding, if the runs' own errors say that a service was out. */
export function outageIn({ kind, failing }: Symptom): Experiment | undefined {
  if (kind === 'transient') return OUTAGE
  const isUnmarked = kind === 'crash' && failing.every((run) => soundsTransient(faultIn(run)!.message))
  return isUnmarked ? UNMARKED : undefined
}
