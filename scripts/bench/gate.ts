// Usage: npm run bench:gate -- [CRUXEVAL_FOLDER] [--repetitions 20000] [--seed 1]
import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { type Random, seededRandom } from '../../src/stats/random.ts'
import { secondsForLargeSuite } from './gate/large-suite.ts'
import { againstItself, readTrials, SYSTEMS } from './gate/real-trials.ts'
import { CHANGES, SUITES } from './gate/scenarios.ts'
import { drawBaseline, simulate } from './gate/simulate.ts'

type SuiteName = keyof typeof SUITES

const FULL_REPETITIONS = 20_000
const UNCHANGED: { suite: SuiteName; blocked: number; calls?: number }[] = [
  { suite: 'main', blocked: 0.005, calls: 650 },
  { suite: 'small', blocked: 0.005, calls: 75 },
  { suite: 'wide', blocked: 0.005, calls: 900 },
  { suite: 'noisy', blocked: 0.01 },
]
const CHANGED: { suite: SuiteName; change: keyof typeof CHANGES; caught: number }[] = [
  { suite: 'main', change: 'slice25', caught: 0.99 },
  { suite: 'main', change: 'slice15', caught: 0.88 },
  { suite: 'main', change: 'break1', caught: 0.99 },
  { suite: 'main', change: 'break3', caught: 0.99 },
  { suite: 'main', change: 'diffuse5', caught: 0.98 },
  { suite: 'small', change: 'slice40', caught: 0.98 },
  { suite: 'small', change: 'break2', caught: 0.98 },
  { suite: 'small', change: 'diffuse15', caught: 0.98 },
]

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    repetitions: { type: 'string', default: String(FULL_REPETITIONS) },
    seed: { type: 'string', default: '1' },
  },
})
const [folder] = positionals
const scale = Number(values.repetitions) / FULL_REPETITIONS
if (!(scale > 0)) refuse('--repetitions must be a positive number: that of the unchanged pull requests of each suite.')
for (const system of folder === undefined ? [] : SYSTEMS) {
  if (!fs.existsSync(path.join(folder!, `${system}.csv`))) refuse(`${folder} has no ${system}.csv.`)
}

const missed: string[] = []
const scaled = (count: number): number => Math.max(1, Math.round(count * scale))
const percent = (share: number): string => `${(share * 100).toFixed(2)}%`
// Each row has its own stream, so that its figure does not depend on the rows before it.
const randomFor = (row: string): Random => seededRandom(`${values.seed} ${row}`)

function refuse(message: string): never {
  console.error(message)
  process.exit(2)
}

function report(measure: string, measured: string, target: string, met: boolean): void {
  console.log(`| ${measure} | ${measured} | ${target} |${met ? '' : ' MISSED'}`)
  if (!met) missed.push(measure)
}

async function unchangedPullRequests(): Promise<void> {
  for (const { suite, blocked, calls } of UNCHANGED) {
    const measured = await simulate(SUITES[suite](), CHANGES.unchanged, scaled(FULL_REPETITIONS), randomFor(suite))
    report(
      `False blocks, ${suite}`,
      percent(measured.blocked),
      `at most ${percent(blocked)}`,
      measured.blocked <= blocked,
    )
    const target = calls === undefined ? '' : `at most ${calls}`
    report(`Mean calls, ${suite}`, measured.meanCalls.toFixed(0), target, measured.meanCalls <= (calls ?? Infinity))
  }
}

async function changedPullRequests(): Promise<void> {
  for (const { suite, change, caught } of CHANGED) {
    const { blocked } = await simulate(SUITES[suite](), CHANGES[change], scaled(4000), randomFor(change))
    report(`Caught: ${change} on ${suite}`, percent(blocked), `at least ${percent(caught)}`, blocked >= caught)
  }
}

async function reusedBaselines(): Promise<void> {
  const main = SUITES.main()
  const random = randomFor('reuse')
  const rates: number[] = []
  while (rates.length < scaled(300)) {
    rates.push((await simulate(main, CHANGES.unchanged, 600, random, drawBaseline(main, random))).blocked)
  }
  const bad = rates.filter((rate) => rate > 0.05).length
  const measured = `${bad} of ${rates.length} (the worst: ${percent(Math.max(...rates))})`
  report(
    'Baselines that block over 5% of 600 unchanged pull requests',
    measured,
    'at most 1%',
    bad <= rates.length / 100,
  )
}

function realTrials(from: string): void {
  console.log('\n| System, against itself | Five points | Ten points | Passband |\n|---|--:|--:|--:|')
  for (const system of SYSTEMS) {
    const { fivePoints, tenPoints, gate } = againstItself(readTrials(from, system), scaled(1000), randomFor(system))
    console.log(
      `| ${system} | ${percent(fivePoints)} | ${percent(tenPoints)} | ${percent(gate)} |${gate <= 0.01 ? '' : ' MISSED'}`,
    )
    if (gate > 0.01) missed.push(system)
  }
}

console.log('| Measure | Measured | Target |\n|---|--:|--:|')
const seconds = await secondsForLargeSuite(randomFor('large'))
report('Deciding 10,000 cases in 50 slices', `${seconds.toFixed(2)} s`, 'under 2 s', seconds < 2)
await unchangedPullRequests()
await changedPullRequests()
await reusedBaselines()
if (folder !== undefined) realTrials(folder)

if (missed.length > 0) {
  console.log(`\nMissed: ${missed.join('; ')}.${scale < 1 ? ' So few repetitions may miss a target by chance.' : ''}`)
  process.exitCode = 1
}
