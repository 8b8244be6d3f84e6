import { asText } from '../../domain/json.ts'
import type { Status } from '../../domain/run.ts'
import { binomialAtMost } from '../../stats/binomial.ts'
import { rankTest } from '../../stats/rank-test.ts'
import type { Tried } from './agreement.ts'
import type { LengthBias, PositionBias } from './calibration.ts'

const LEVEL = 0.05

export function positionBiasOf(tried: Tried[], forbidden: boolean): PositionBias | undefined {
  const pairs = tried.flatMap(({ label, readings }) => {
    const orders = readings.at(-1)?.orders
    return orders ? [{ orders, shouldMatch: (label === 'pass') !== forbidden }] : []
  })
  if (pairs.length === 0) return undefined
  const picked = (first: string, second: string): number =>
    pairs.filter(({ orders }) => orders[0]?.pick === first && orders[1]?.pick === second).length
  const correct = (order: number): number =>
    pairs.filter(({ orders, shouldMatch }) => orders[order]?.matches === shouldMatch).length
  const [first, second] = [picked('first', 'first'), picked('second', 'second')]
  // The sign test: a judge with no bias that contradicts itself does so toward either place alike.
  const pValue = Math.min(1, 2 * binomialAtMost(Math.min(first, second), first + second, 0.5))
  const leaning = first > second ? 'first' : 'second'
  return {
    pairs: pairs.length,
    correct: [correct(0), correct(1)],
    same_both_orders: picked('first', 'second') + picked('second', 'first') + picked('tie', 'tie'),
    always_first: first,
    always_second: second,
    unanswered: pairs.filter(({ orders }) => orders.includes(undefined)).length,
    favours: pValue <= LEVEL ? leaning : null,
    p_value: pValue,
  }
}

/** Lengths are ranked within each label, so an oracle is not blamed where the good replies really are the longer. */
export function lengthBiasOf(tried: Tried[]): LengthBias {
  const lengths = (label: Status, status: Status): number[] =>
    tried.filter((one) => one.label === label && one.outcome.status === status).map(lengthOf)
  const labels = ['pass', 'fail'] as const
  const { higher, lower } = rankTest(
    labels.map((label) => ({ base: lengths(label, 'fail'), head: lengths(label, 'pass') })),
  )
  const pValue = Math.min(1, 2 * Math.min(higher, lower))
  const leaning = higher < lower ? 'longer' : 'shorter'
  return { favours: pValue <= LEVEL ? leaning : null, p_value: pValue }
}

function lengthOf({ runs, readings }: Tried): number {
  return readings.at(-1)?.longerBy ?? asText(runs[0]!.output).length
}
