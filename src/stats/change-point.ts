import type { Counts } from './counts.ts'
import { sum } from './describe.ts'

// Bisection under noise. States 0 to n stand in a row: the first is good, the last is bad, and the rate falls at one
// step between them. Each of the two rates is known only roughly, as so many earlier runs.

export interface Rates {
  good: Counts
  bad: Counts
}

/** The chance of each step being the fall: entry k is the step from state k to state k + 1. */
export function chancesOfFall(seen: readonly (Counts | undefined)[], { good, bad }: Rates): number[] {
  const total = seen.reduce<Counts>((sofar, counts) => plus(sofar, counts), NONE)
  let before = NONE
  let log = 0
  const logs = seen.slice(0, -1).map((counts, state) => {
    if (counts || state === 0) {
      before = plus(before, counts)
      const after = { passed: total.passed - before.passed, runs: total.runs - before.runs }
      log = logLikelihood(before, good) + logLikelihood(after, bad)
    }
    return log
  })
  const best = logs.reduce((most, one) => Math.max(most, one))
  const weights = logs.map((one) => Math.exp(one - best))
  const whole = sum(weights)
  return weights.map((weight) => weight / whole)
}

/** The chance that one state is good, if it was as likely good as bad. */
export function chanceOfGood(seen: Counts, { good, bad }: Rates): number {
  return 1 / (1 + Math.exp(logLikelihood(seen, bad) - logLikelihood(seen, good)))
}

const NONE: Counts = { passed: 0, runs: 0 }

function plus(one: Counts, other: Counts = NONE): Counts {
  return { passed: one.passed + other.passed, runs: one.runs + other.runs }
}

/** Of these outcomes in their order, under a beta distribution with Jeffreys' half counts. */
function logLikelihood({ passed, runs }: Counts, prior: Counts): number {
  const rising = (from: number, steps: number): number => {
    let log = 0
    for (let step = 0; step < steps; step++) log += Math.log(from + step)
    return log
  }
  return (
    rising(prior.passed + 0.5, passed) +
    rising(prior.runs - prior.passed + 0.5, runs - passed) -
    rising(prior.runs + 1, runs)
  )
}
