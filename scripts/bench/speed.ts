// Passband and promptfoo side by side on the same work. Needs Linux, `unshare` and `ip`, and for promptfoo Node 22.22+.
// Usage: npm run bench -- [--promptfoo FOLDER | --alone]
// promptfoo is installed in FOLDER, outside the project, if it is not there yet. Default: a temporary folder.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { CLI } from './bundled-cli.ts'
import { measure, type Measured } from './speed/measure.ts'
import { writeWork, type Work } from './speed/work.ts'

const PEER = 'promptfoo@0.126.0'
const PEER_ENV = {
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
  PROMPTFOO_DISABLE_SHARING: '1',
  CI: 'true',
}

const { values: flags } = parseArgs({ options: { promptfoo: { type: 'string' }, alone: { type: 'boolean' } } })
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-bench-'))

function installPeer(): string {
  const folder = path.resolve(flags.promptfoo ?? path.join(scratch, 'peer'))
  const program = path.join(folder, 'node_modules/.bin/promptfoo')
  if (!fs.existsSync(program)) execFileSync('npm', ['install', '--prefix', folder, PEER], { stdio: 'inherit' })
  return fs.realpathSync(program)
}

function prepared(work: Partial<Work>): string {
  const dir = fs.mkdtempSync(path.join(scratch, 'work-'))
  writeWork(dir, { cases: 1, runs: 1, waitMs: 0, concurrency: 8, ...work })
  return dir
}

function ours(dir: string, runs: number, repeats: number): Measured {
  const measured = measure([CLI, 'run'], { dir, repeats })
  const result = JSON.parse(fs.readFileSync(path.join(dir, '.passband/result.json'), 'utf8')) as { runs: number }
  if (result.runs !== runs) throw new Error(`Passband made ${result.runs} runs, not ${runs}.`)
  return measured
}

function theirs(program: string | undefined, dir: string, runs: number, repeats: number): Measured | undefined {
  if (program === undefined) return undefined
  const measured = measure([program, 'eval', '--no-cache', '--no-table', '--output', 'results.json'], {
    dir,
    repeats,
    env: PEER_ENV,
  })
  const { results } = JSON.parse(fs.readFileSync(path.join(dir, 'results.json'), 'utf8')) as {
    results: { stats: { successes: number } }
  }
  if (results.stats.successes !== runs)
    throw new Error(`promptfoo passed ${results.stats.successes} runs, not ${runs}.`)
  return measured
}

function row(work: string, own: Measured, peer: Measured | undefined, goals: [text: string, met: boolean][]): void {
  const shown = (measured: Measured | undefined): string =>
    measured ? `${measured.seconds.toFixed(2)} s, ${measured.mib.toFixed(0)} MiB` : ''
  console.log(
    `| ${work} | ${shown(own)} | ${shown(peer)} | ${goals.map(([text, met]) => `${text}: ${met ? 'met' : 'MISSED'}`).join('; ')} |`,
  )
  if (goals.some(([, met]) => !met)) process.exitCode = 1
}

function faster(own: Measured, peer: Measured | undefined, least: number): [string, boolean][] {
  return peer
    ? [[`${(peer.seconds / own.seconds).toFixed(1)} times faster, of ${least}`, peer.seconds >= least * own.seconds]]
    : []
}

function leaner(own: Measured, peer: Measured | undefined, most: number): [string, boolean][] {
  return peer ? [[`${(own.mib / peer.mib).toFixed(2)} of the memory, of ${most}`, own.mib <= most * peer.mib]] : []
}

try {
  const peer = flags.alone ? undefined : installPeer()
  console.log(
    `Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, load ${os.loadavg()[0]?.toFixed(1)}\n`,
  )
  console.log('| work | Passband | promptfoo | target |\n|---|--:|--:|---|')

  const single = prepared({})
  const [one, peerOne] = [ours(single, 1, 7), theirs(peer, single, 1, 3)]
  const starts = one.seconds / measure(['--eval', ''], { dir: single, repeats: 7 }).seconds
  row('one case, cold', one, peerOne, [[`${starts.toFixed(1)} empty starts of Node, of 10`, starts <= 10]])

  const large = prepared({ cases: 1000, runs: 10 })
  const [many, peerMany] = [ours(large, 10_000, 5), theirs(peer, large, 10_000, 1)]
  row('10,000 runs, all reports written', many, peerMany, [
    ...faster(many, peerMany, 25),
    ...leaner(many, peerMany, 0.25),
  ])

  const most = ours(prepared({ cases: 10_000, runs: 10 }), 100_000, 3)
  const growth = most.seconds / many.seconds
  row('100,000 runs', most, undefined, [
    [`${growth.toFixed(1)} times the time, of 11`, growth <= 11],
    ['under 400 MiB', most.mib < 400],
  ])

  const slow = { cases: 100, runs: 10, waitMs: 200, concurrency: 32 }
  const together = prepared({ ...slow, processes: 1 })
  const [shared, peerShared] = [ours(together, 1000, 3), theirs(peer, together, 1000, 3)]
  row('1,000 runs of 200 ms, 32 at a time, with `processes: 1`', shared, peerShared, [
    [`${(shared.seconds / 6.25).toFixed(2)} times the ideal, of 1.15`, shared.seconds <= 1.15 * 6.25],
    ...leaner(shared, peerShared, 0.5),
  ])
  row('The same with a process for each', ours(prepared(slow), 1000, 3), undefined, [])
} finally {
  fs.rmSync(scratch, { recursive: true, force: true })
}

console.log('\nThe Action:')
execFileSync(process.execPath, [...process.execArgv, path.join(import.meta.dirname, 'action.mjs')], {
  stdio: 'inherit',
})
