import { mean } from '../../../src/stats/describe.ts'
import { type Random, shuffled } from '../../../src/stats/random.ts'
import { readTrials } from './real-trials.ts'
import { scenario } from './scenarios.ts'
import { drawBaseline, pullRequest } from './simulate.ts'

// Real changes: each case is drawn at its real rate in ten trials of one system on the base, and of another after it.

const SYSTEMS = {
  small: 'gpt-3.5-turbo-0613_temp0.2',
  smallCot: 'gpt-3.5-turbo-0613+cot_temp0.2',
  smallHot: 'gpt-3.5-turbo-0613+cot_temp0.8',
  large: 'gpt-4-0613_temp0.2',
  largeCot: 'gpt-4-0613+cot_temp0.2',
  largeHot: 'gpt-4-0613+cot_temp0.8',
}
type Rates = Record<keyof typeof SYSTEMS, number>

/** A case's rate before and after. `slice` counts from 0, `coin` is the case's own, and `isOne` marks one that always passes. */
type Rewrite = (rates: Rates, place: { slice: number; coin: boolean; isOne: boolean }) => [number, number]

const either = (one: number, other: number, coin: boolean): [number, number] => (coin ? [one, other] : [other, one])

export const REWRITES: [name: string, rewrite: Rewrite][] = [
  ['Unchanged, gpt-3.5 with reasoning at 0.8', ({ smallHot }) => [smallHot, smallHot]],
  ['Neutral: gpt-3.5 with and without reasoning', ({ small, smallCot }, { coin }) => either(small, smallCot, coin)],
  ['Neutral: gpt-4 with and without reasoning', ({ large, largeCot }, { coin }) => either(large, largeCot, coin)],
  [
    'Neutral: gpt-4 with reasoning at 0.2 and 0.8',
    ({ largeCot, largeHot }, { coin }) => either(largeCot, largeHot, coin),
  ],
  ['Better: gpt-4 gains reasoning', ({ large, largeCot }) => [large, largeCot]],
  ['Worse: the reverse', ({ large, largeCot }) => [largeCot, large]],
  ['Much worse: gpt-4 to gpt-3.5', ({ largeCot, smallCot }) => [largeCot, smallCot]],
  ['One slice gets gpt-3.5', ({ largeCot, small }, { slice }) => [largeCot, slice === 0 ? small : largeCot]],
  [
    'One slice loses 25% of its passes, gpt-4',
    ({ largeCot }, { slice }) => [largeCot, slice === 0 ? 0.75 * largeCot : largeCot],
  ],
  ['The same, gpt-3.5 at 0.8', ({ smallHot }, { slice }) => [smallHot, slice === 0 ? 0.75 * smallHot : smallHot]],
  ['One case breaks', ({ largeCot }, { isOne }) => [largeCot, isOne ? 0 : largeCot]],
  [
    'One slice falls, another rises',
    ({ largeCot }, { slice }) => (slice > 1 ? [largeCot, largeCot] : either(largeCot, largeCot / 2, slice === 0)),
  ],
  [
    'Neutral gpt-4, and one slice loses half',
    ({ large, largeCot }, { slice, coin }) => {
      const [before, after] = either(large, largeCot, coin)
      return [before, slice === 0 ? after / 2 : after]
    },
  ],
]

export function readRates(folder: string): Rates[] {
  const systems = Object.entries(SYSTEMS).map(([key, system]) => [key, readTrials(folder, system)] as const)
  return systems[0]![1].map(
    (_, at) => Object.fromEntries(systems.map(([key, trials]) => [key, mean(trials[at]!.map(Number))])) as Rates,
  )
}

/** The share of such pull requests that the gate blocks, each on a random suite of this size. */
export async function blockedRewrites(
  all: Rates[],
  rewrite: Rewrite,
  size: { cases: number; slices: number },
  repetitions: number,
  random: Random,
): Promise<number> {
  const { suite } = scenario(
    size.cases,
    (at) => [`topic${at % size.slices}`],
    () => [1],
  )
  let blocked = 0
  for (let repetition = 0; repetition < repetitions; repetition++) {
    const drawn = shuffled(all, random).slice(0, size.cases)
    const one = drawn.findIndex(({ largeCot }) => largeCot === 1)
    const pairs = drawn.map((rates, at) =>
      rewrite(rates, { slice: at % size.slices, coin: random() < 0.5, isOne: at === one }),
    )
    const [before, after] = [0, 1].map((side) => ({ suite, rates: pairs.map((pair) => [pair[side]!]) }))
    const { gate } = await pullRequest(after!, drawBaseline(before!, random), random)
    blocked += Number(gate.flagged().length > 0)
  }
  return blocked / repetitions
}
