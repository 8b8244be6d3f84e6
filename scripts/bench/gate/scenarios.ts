import { aCase, aProperty, aSuite } from '../../../fixtures/testing/samples.ts'
import type { Suite } from '../../../src/domain/suite.ts'

/** A suite whose runs are independent draws: `rates[i][k]` is the chance that property `k` holds in case `i`. */
export interface Scenario {
  suite: Suite
  rates: number[][]
}

/** The new chance of the first property in case `i`. */
export type Change = (rate: number, i: number) => number

const STEADY = Array.from({ length: 12 }, () => 0.995)
const MIX = [...STEADY, 0.95, 0.95, 0.95, 0.95, 0.85, 0.7, 0.5, 0.05]
const mixed = (i: number): number => MIX[i % MIX.length]!

export function scenario(size: number, slicesOf: (i: number) => string[], ratesOf: (i: number) => number[]): Scenario {
  const rates = Array.from({ length: size }, (_, i) => ratesOf(i))
  const properties = rates[0]!.map((_, k) => aProperty({ id: `p${k}` }))
  const cases = rates.map((_, i) => aCase({ id: `c${i}`, slices: slicesOf(i), properties }))
  return { suite: aSuite({ cases }), rates }
}

function mainSlices(i: number): string[] {
  const rare = [...(i % 7 === 0 ? ['seventh'] : []), ...(i % 40 === 0 ? ['fortieth'] : [])]
  return [`topic${Math.floor(i / 20)}`, `third${i % 3}`, ...rare]
}

export const SUITES = {
  main: () => scenario(200, mainSlices, (i) => [mixed(i)]),
  small: () =>
    scenario(
      26,
      (i) => [`fifth${i % 5}`],
      (i) => [mixed(i)],
    ),
  noisy: () => scenario(200, mainSlices, (i) => [0.5 + (0.45 * (i % 20)) / 19]),
  wide: () =>
    scenario(
      200,
      (i) => [...mainSlices(i), `eleventh${i % 11}`, `quarter${Math.floor(i / 50)}`],
      (i) => [mixed(i), mixed(i + 7), mixed(i + 13)],
    ),
} satisfies Record<string, () => Scenario>

function broken(...indexes: number[]): Change {
  return (rate, i) => (indexes.includes(i) ? 0.005 : rate)
}

export const CHANGES = {
  unchanged: (rate) => rate,
  slice25: (rate, i) => (i < 20 ? rate * 0.75 : rate),
  slice15: (rate, i) => (i < 20 ? rate * 0.85 : rate),
  break3: broken(1, 45, 110),
  break1: broken(1),
  diffuse5: (rate) => rate * 0.95,
  slice40: (rate, i) => (i % 5 === 0 ? rate * 0.6 : rate),
  break2: broken(1, 7),
  diffuse15: (rate) => rate * 0.85,
} satisfies Record<string, Change>

export function changed({ suite, rates }: Scenario, change: Change): Scenario {
  return { suite, rates: rates.map(([first, ...others], i) => [change(first!, i), ...others]) }
}
