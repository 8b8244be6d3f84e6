// Usage: npm run bench:gate -- [CRUXEVAL_FOLDER] [--repetitions 20000] [--seed 1] [--only PART]...
import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { type Random, seededRandom } from '../../src/stats/random.ts'
import { blockedForCost, underDrift } from './gate/drift-and-cost.ts'
import { blockedRewrites, readRates, REWRITES } from './gate/rewrites.ts'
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
    only: { type: 'string', multiple: true },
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
    const { blocked, meanCalls } = await simulate(SUITES[suite](), CHANGES[change], scaled(4000), randomFor(change))
    report(
      `Caught: ${change} on ${suite}`,
      `${percent(blocked)}, in ${meanCalls.toFixed(0)} calls`,
      `at least ${percent(caught)}`,
      blocked >= caught,
    )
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

async function driftAndCost(): Promise<void> {
  const drift = await underDrift(SUITES.main(), CHANGES.unchanged, 0.5, scaled(2000), randomFor('drift'))
  report('Under drift of 0.5 in log-odds: flagged', percent(drift.flagged), '', true)
  report('The same: blocked after the recheck', percent(drift.blocked), 'at most 1%', drift.blocked <= 0.01)
  const real = await underDrift(SUITES.main(), CHANGES.slice25, 0, scaled(2000), randomFor('real'))
  report('Caught with the recheck: slice25 on main', percent(real.blocked), 'at least 95%', real.blocked >= 0.95)
  const dearer = 1 + real.rechecks / real.calls
  report('Its calls, as a multiple of those without', dearer.toFixed(2), 'at most 1.5', dearer <= 1.5)
  const [same, risen] = [
    blockedForCost(1, scaled(2000), randomFor('cost')),
    blockedForCost(1.2, scaled(500), randomFor('dearer')),
  ]
  report('False blocks with a limit on cost', percent(same), 'at most 1%', same <= 0.01)
  report('Caught: a rise of 20% in cost', percent(risen), 'at least 90%', risen >= 0.9)
}

async function rewrites(from: string): Promise<void> {
  const rates = readRates(from)
  console.log('\n| Change, blocked | 200 cases, 10 slices | 40 cases, 4 slices |\n|---|--:|--:|')
  for (const [name, rewrite] of REWRITES) {
    const shares = []
    for (const size of [
      { cases: 200, slices: 10 },
      { cases: 40, slices: 4 },
    ])
      shares.push(await blockedRewrites(rates, rewrite, size, scaled(1000), randomFor(name)))
    console.log(`| ${name} | ${shares.map((share) => `${(share * 100).toFixed(1)}%`).join(' | ')} |`)
  }
}

const PARTS: Record<string, () => unknown> = {
  async speed() {
    const seconds = await secondsForLargeSuite(randomFor('large'))
    report('Deciding 10,000 cases in 50 slices', `${seconds.toFixed(2)} s`, 'under 2 s', seconds < 2)
  },
  unchanged: unchangedPullRequests,
  changed: changedPullRequests,
  baselines: reusedBaselines,
  drift: driftAndCost,
  trials: () => folder && realTrials(folder),
  rewrites: () => folder && rewrites(folder),
}
console.log('| Measure | Measured | Target |\n|---|--:|--:|')
for (const [name, part] of Object.entries(PARTS)) if (values.only?.includes(name) ?? true) await part()

if (missed.length > 0) {
  console.log(`\nMissed: ${missed.join('; ')}.${scale < 1 ? ' So few repetitions may miss a target by chance.' : ''}`)
  process.exitCode = 1
}
