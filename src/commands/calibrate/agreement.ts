import type { Status } from '../../domain/run.ts'
import { wilson } from '../../stats/intervals.ts'
import { cohensKappa } from '../../stats/kappa.ts'
import type { Agreement, Calibration, SelfConsistency } from './calibration.ts'
import type { Labelled } from './read-labels.ts'
import type { Trial } from './try-oracle.ts'

/** A labelled reply with its first check. A job asks once, so a majority of the repeats would flatter the oracle. */
export type Tried = Labelled & Trial

export function agreementOf(tried: Tried[]): Agreement {
  const count = (label: Status, status: Status): number =>
    tried.filter((one) => one.label === label && one.outcome.status === status).length
  const errors = count('pass', 'error') + count('fail', 'error')
  const classes: Status[] = errors > 0 ? ['pass', 'fail', 'error'] : ['pass', 'fail']
  const table = classes.map((label) => classes.map((status) => count(label, status)))
  const kappa = errors < tried.length ? cohensKappa(table) : undefined
  const agreed = count('pass', 'pass') + count('fail', 'fail')
  const passes = tried.filter(({ label }) => label === 'pass').length
  return {
    items: tried.length,
    agreed,
    agreement: agreed / tried.length,
    agreement_interval: wilson(agreed, tried.length),
    kappa: kappa?.kappa ?? null,
    kappa_interval: kappa?.interval ?? null,
    false_accusations: count('pass', 'fail'),
    misses: count('fail', 'pass'),
    errors,
    labelled: { pass: passes, fail: tried.length - passes },
  }
}

export function agreementByKind(tried: Tried[]): Calibration['kinds'] {
  const kinds = new Map<string, Calibration['kinds'][number]>()
  for (const { kind, label, outcome } of tried) {
    if (kind === undefined) continue
    const { items, agreed } = kinds.get(kind) ?? { items: 0, agreed: 0 }
    kinds.set(kind, { kind, items: items + 1, agreed: agreed + Number(outcome.status === label) })
  }
  return [...kinds.values()]
}

/** `rounds` holds each repeat's checks of all the items. An error is no verdict, so it is neither steady nor a flip. */
export function selfConsistencyOf(items: Labelled[], rounds: Trial[][]): SelfConsistency | undefined {
  const repeated = items
    .map(({ place }, at) => {
      const verdicts = rounds.map((round) => round[at]!.outcome.status).filter((status) => status !== 'error')
      return { line: place.line, verdicts }
    })
    .filter(({ verdicts }) => verdicts.length > 1)
  if (repeated.length === 0) return undefined
  const flipped = repeated.filter(({ verdicts }) => new Set(verdicts).size > 1)
  const steady = repeated.length - flipped.length
  return {
    repeats: rounds.length,
    items: repeated.length,
    share: steady / repeated.length,
    interval: wilson(steady, repeated.length),
    flips: flipped.length,
    flipped_lines: flipped.flatMap(({ line }) => line ?? []),
  }
}
