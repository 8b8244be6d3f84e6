import fs from 'node:fs'
import path from 'node:path'
import { ALL } from '../../../src/domain/case.ts'
import { emptyTally } from '../../../src/domain/tally.ts'
import { decide } from '../../../src/gate/decide.ts'
import { createGate } from '../../../src/gate/gate.ts'
import { mean } from '../../../src/stats/describe.ts'
import { type Random, shuffled } from '../../../src/stats/random.ts'
import { scenario } from './scenarios.ts'
import { NOW, poolOf, recordOf } from './simulate.ts'

export const SYSTEMS = ['gpt-3.5-turbo-0613+cot_temp0.8', 'gpt-4-0613+cot_temp0.8', 'gpt-4-0613_temp0.2']
const CASES = 200
const SLICE_SIZE = 20
const PER_SIDE = 5

/** By case: whether each trial passed. The file has the columns `system,slice,case,trial,pass`. */
export function readTrials(folder: string, system: string): boolean[][] {
  const cases = new Map<string, boolean[]>()
  const lines = fs
    .readFileSync(path.join(folder, `${system}.csv`), 'utf8')
    .trim()
    .split(/\r?\n/)
  for (const line of lines.slice(1)) {
    const [, slice, id, , pass] = line.split(',')
    const key = `${slice} ${id}`
    cases.set(key, [...(cases.get(key) ?? []), pass === '1'])
  }
  return [...cases.values()]
}

/** The share of random suites that each rule blocks, when one system's trials are split at random between the sides. */
export function againstItself(
  trials: readonly boolean[][],
  repetitions: number,
  random: Random,
): { fivePoints: number; tenPoints: number; gate: number } {
  const { suite } = scenario(
    CASES,
    (i) => [`topic${Math.floor(i / SLICE_SIZE)}`],
    () => [1],
  )
  for (const testCase of suite.cases) testCase.target = { ...testCase.target, kind: 'recorded' }
  const runsOf = (passes: boolean[]): ReturnType<typeof recordOf>[] => passes.map((pass) => recordOf(Number(!pass), 1))

  const drops: number[] = []
  const blocks: number[] = []
  while (blocks.length < repetitions) {
    const drawn = shuffled(trials, random)
      .slice(0, CASES)
      .map((passes) => shuffled(passes, random))
    const baseline = poolOf(suite.cases, (i) => runsOf(drawn[i]!.slice(0, PER_SIDE)))
    const tallies = suite.cases.map((one, i) => ({ ...emptyTally(one), runs: runsOf(drawn[i]!.slice(PER_SIDE)) }))
    const { rows, findings } = createGate({ suite, tallies, baseline, job: 'check', now: NOW }).assess({
      budgetEnded: false,
    })
    blocks.push(Number(decide('check', findings).verdict === 'block'))
    drops.push(Math.max(...rows.slices.filter(({ slice }) => slice !== ALL).map((row) => -row.difference!.value)))
  }
  const shareOver = (threshold: number): number => mean(drops.map((drop) => Number(drop > threshold + 1e-9)))
  return { fivePoints: shareOver(0.05), tenPoints: shareOver(0.1), gate: mean(blocks) }
}
