import { execFile, execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import type { SideComparison } from '../../../src/domain/comparison.ts'
import type { Blame, Result } from '../../../src/domain/result.ts'
import { mean } from '../../../src/stats/describe.ts'
import { CLI } from '../bundled-cli.ts'
import type { Bench } from './bench.ts'

// Through the bundled CLI at its defaults. Twenty of sixty cases pass 95% of the time with one rule, and 70% without.

const APP = `import { createHash } from 'node:crypto'
import fs from 'node:fs'
const rules = fs.readFileSync(new URL('prompt.txt', import.meta.url), 'utf8')
export default ({ input, seed }) => {
  const draw = createHash('sha256').update(rules + seed + process.env.NAME).digest().readUInt32BE() / 2 ** 32
  return draw < (input === 'refunds' && !rules.includes('period') ? 0.7 : 0.95) ? '30 days' : 'No idea'
}`
const SUITE = {
  target: { module: 'app.mjs', processes: 1 },
  variants: Object.fromEntries(['a', 'b', 'c'].map((NAME) => [NAME, { target: { env: { NAME } } }])),
  cases: Array.from({ length: 60 }, (_, at) => {
    const slice = ['refunds', 'billing', 'shipping'][at % 3]
    return { id: `c${at}`, slices: [slice], input: slice }
  }),
  required_properties: [{ id: 'ok', severity: 'distributional', oracle: 'contains', value: '30' }],
}

function repository(dir: string) {
  const git = (...args: string[]): string =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], {
      cwd: dir,
      encoding: 'utf8',
    }).trim()
  fs.mkdirSync(dir)
  fs.writeFileSync(path.join(dir, 'app.mjs'), APP)
  fs.writeFileSync(path.join(dir, 'passband.yml'), JSON.stringify(SUITE))
  git('init', '--quiet')
  return {
    commit(rules: string[]): string {
      fs.writeFileSync(path.join(dir, 'prompt.txt'), `${rules.join('\n\n')}\n`)
      git('add', 'app.mjs', 'passband.yml', 'prompt.txt')
      git('commit', '--quiet', '--message', 'Edit the rules')
      return git('rev-parse', 'HEAD')
    },
    passband: (...args: string[]): Promise<unknown> =>
      promisify(execFile)(process.execPath, [CLI, ...args], { cwd: dir }),
    read: (name: string): unknown => JSON.parse(fs.readFileSync(path.join(dir, '.passband', name), 'utf8')),
  }
}

async function blameOnce(
  dir: string,
  seed: number,
  edits: number,
  byCommit: boolean,
): Promise<{ right: boolean; wrong: boolean; blocked: boolean; share: number }> {
  const repo = repository(dir)
  const culprit = seed % edits
  const rulesAfter = (made: number): string[] =>
    Array.from({ length: edits }, (_, at) =>
      at < made ? `Rule ${at} is new.` : `Rule ${at} ${at === culprit ? 'names the period' : 'is old'}.`,
    )
  const base = repo.commit(rulesAfter(0))
  await repo.passband('baseline', '--seed', `${1000 + seed}`)
  const commits = byCommit
    ? Array.from({ length: edits }, (_, at) => repo.commit(rulesAfter(at + 1)))
    : [repo.commit(rulesAfter(edits))]
  await repo.passband('blame', '--since', base, '--seed', `${seed}`)
  const { causes, runs } = repo.read('blame.json') as Blame
  const { spent, verdict } = repo.read('result.json') as Result
  const hits = causes.map((cause) => (byCommit ? cause.commit === commits[culprit] : cause.removed?.includes('period')))
  return {
    right: hits.includes(true),
    wrong: hits.includes(false),
    blocked: verdict === 'block',
    share: runs / spent.calls,
  }
}

/** Two at a time. */
async function forSeeds<Value>(seeds: number[], work: (seed: number) => Promise<Value>): Promise<Value[]> {
  const values: Value[] = []
  for (let at = 0; at < seeds.length; at += 2) values.push(...(await Promise.all(seeds.slice(at, at + 2).map(work))))
  return values
}

export async function benchBlame({ dir, seeds }: Bench): Promise<boolean> {
  console.log(
    "\n| Blame, for a fall of 25 points | Blocked | Right | Wrong | Runs, as a share of the gate's (mean, most) |\n|---|--:|--:|--:|--:|",
  )
  let isMet = true
  for (const [name, edits, byCommit] of [
    ['One hunk of 8', 8, false],
    ['One commit of 32', 32, true],
  ] as const) {
    const trials = await forSeeds(seeds, (seed) =>
      blameOnce(path.join(dir, `blame-${edits}-${seed}`), seed, edits, byCommit),
    )
    const [blocked, right, wrong] = (['blocked', 'right', 'wrong'] as const).map(
      (key) => trials.filter((one) => one[key]).length,
    )
    const shares = trials.map(({ share }) => share)
    console.log(
      `| ${name} | ${blocked} | ${right} of ${seeds.length} | ${wrong} | ${mean(shares).toFixed(2)}, ${Math.max(...shares).toFixed(2)} |`,
    )
    isMet &&= right! >= 0.9 * seeds.length && wrong! <= 0.04 * seeds.length && mean(shares) <= 2
  }
  return isMet
}

export async function benchCompare({ dir, seeds }: Bench): Promise<boolean> {
  const calls = await forSeeds([...seeds, ...seeds.map((seed) => seed + seeds.length)], async (seed) => {
    const repo = repository(path.join(dir, `compare-${seed}`))
    repo.commit(['Be brief.'])
    await repo.passband('compare', 'a', 'b', 'c', '--seed', `${seed}`)
    const { sides } = repo.read('comparison.json') as SideComparison
    return sides.some(({ slices }) => slices.some(({ status }) => status === 'improved' || status === 'regressed'))
  })
  const winners = calls.filter(Boolean).length
  console.log(
    `\nAmong three equal variants, compare called one better or worse, in any row, in ${winners} of ${calls.length} trials.`,
  )
  return winners <= 0.02 * calls.length
}
