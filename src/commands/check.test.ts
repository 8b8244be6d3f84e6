import fs from 'node:fs'
import path from 'node:path'
import zlib from 'node:zlib'
import { expect, test } from 'vitest'
import { exactly, invariant, project, rated, sliceOf } from '#testing/project'

const CORRECT = rated('correct', 'equals', { value: true })
const cases = Array.from({ length: 10 }, (_, i) => ({ id: `c${i}`, input: i }))
const suiteOf = (app: string, more = {}) =>
  project({
    'passband.yml': { target: { module: 'app.mjs' }, cases, required_properties: [CORRECT], ...more },
    'app.mjs': app,
  })

test('each run is a call of its own, with a seed that the job seed decides', async () => {
  const { passband } = suiteOf('export default ({ seed }) => seed', { sampling_policy: exactly(5) })
  const seeds = async (...flags: string[]) =>
    (await passband(['run', ...flags]))
      .runs()
      .map(({ output }) => output)
      .toSorted((a, b) => a - b)
  const first = await seeds('--seed', '7')
  expect(new Set(first).size).toBe(50)
  expect(await seeds('--seed', '7')).toEqual(first)
  expect(await seeds()).not.toEqual(first)
})

test('half of the runs crashing is never a clean 100%', async () => {
  const job = await suiteOf(
    `export default ({ run }) => { if (run % 2) throw new Error('boom'); return true }`,
  ).passband(['run'])
  expect([job.code, job.result.errors, sliceOf(job.result, 'all').rate]).toEqual([3, 10, 0.5])
})

test('a key is in no file and no log, and the checks see it unmasked', async () => {
  const key = 'sk-keep-me-to-yourself'
  const app = `export default ({ run }) => { const said = 'a'.repeat(590) + process.env.SHOP_KEY; if (run === 2) throw new Error(said); return said }`
  const job = await suiteOf(app, {
    forbidden_properties: [invariant('leak', 'contains', { value: 'keep-me' })],
    gate: { max_error_rate: 1 },
  }).passband(['baseline'], { SHOP_KEY: key })
  expect(job.result.violations).toHaveLength(10)
  const [runs, ...files] = fs.readdirSync(job.out)
  const stored = zlib.brotliDecompressSync(fs.readFileSync(path.join(job.out, runs!))).toString()
  expect(files).toEqual(['baseline.json', 'comment.md', 'junit.xml', 'report.html', 'result.json', 'runs.jsonl'])
  for (const text of [job.log, stored, ...files.map(job.read)]) expect(text).not.toContain('sk-keep')
})

test('a variable that is not set is named before the first run', async () => {
  const job = await suiteOf('export default () => true', { environment: { model: '${SHOP_MODEL}' } }).passband(['run'])
  expect([job.code, job.has('result.json')]).toEqual([2, false])
  expect(job.log).toMatch(/passband\.yml:\d+:\d+ .*SHOP_MODEL/)
})

test('reports that cannot be written do not change the exit code', async () => {
  const example = suiteOf('export default () => true', {
    forbidden_properties: [invariant('never', 'equals', { value: true })],
  })
  example.write({ '.passband/job-1/report.html/x': 'a folder where the file should be' })
  const job = await example.passband(['run'])
  expect([job.code, job.log]).toEqual([1, expect.stringMatching(/never[^]*could not be written/)])
  expect(job.has('comment.md')).toBe(true)
})

test.each(['run', 'baseline', 'noise'])('%s refuses an --out that cannot be a folder, before any run', async (name) => {
  const example = suiteOf('export default () => true')
  example.write({ '.passband': 'a file where the folder should be' })
  const job = await example.passband([name])
  expect([job.code, job.log]).toEqual([2, expect.stringMatching(/^\.passband This is a file.*\n.*\n$/)])
})

test('a dry run shows the projection, and runs nothing', async () => {
  const { passband } = suiteOf('export default () => ({ output: true, usage: { cost_usd: 0.05 } })')
  const job = await passband(['run', '--dry-run', ...(await passband(['baseline'])).asBaseline])
  expect([job.code, fs.existsSync(job.out)]).toEqual([0, false])
  expect(job.log).toContain('10 of 10 cases: 20 runs (about $1.00), up to 100 (about $5.00)')
})

test.each([
  [{ runs: 19 }, '{ cost_usd: 0.1 }', 2, /budget\.runs.* at least 20/],
  [{ usd: 1 }, '{ cost_usd: 0.1 }', 3, /ended before every case had its first runs/],
  [{ usd: 0.5 }, '{ cost_usd: 0.1 }', 3, /Raise `budget\.usd`/],
  [{ usd: 1 }, 'undefined', 3, /cost of a run is unknown/],
])('the budget %j, with usage %s, is no silent pass', async (budget, usage, code, message) => {
  const job = await suiteOf(`export default () => ({ output: true, usage: ${usage} })`, { budget }).passband(['run'])
  expect([job.code, job.log]).toEqual([code, expect.stringMatching(message)])
})

test.each(['run', 'baseline'])('%s does not ask for a larger budget when the cost is unknown', async (command) => {
  const job = await suiteOf('export default () => true', { budget: { usd: 1 } }).passband([command])
  expect([job.code, job.result.reasons.map(({ kind }) => kind)]).toEqual([3, ['budget_cost_unknown']])
  expect(job.log).not.toContain('Raise')
})

test('a dry run says when the dollars will not cover the first runs', async () => {
  const app = 'export default () => ({ output: true, usage: { cost_usd: 0.05 } })'
  const stored = path.join((await suiteOf(app).passband(['baseline'])).out, 'baseline.json')
  const dryRun = async (usd: number) =>
    (await suiteOf(app, { budget: { usd } }).passband(['run', '--dry-run', '--baseline', stored])).log
  expect(await dryRun(0.9)).toContain('The budget of $0.9 is likely to end')
  expect(await dryRun(1)).not.toContain('The budget')
})

test.each([
  ['--seed', 'x'],
  ['--case', 'c11'],
  ['--slice', 'nowhere'],
  ['--shard', '3/2'],
  ['--baseline', 'absent.json'],
  ['--changed', ''],
  ['--frobnicate'],
])('the flag %s %s is refused without a stack trace', async (...flags) => {
  const job = await suiteOf('export default () => true').passband(['run', ...flags])
  expect([job.code, /\n\s+at /.test(job.log)]).toEqual([2, false])
})

test('cases that stop giving a gated metric are missing evidence', async () => {
  const app = project({
    'app.mjs': 'export default ({ input }) => ({ output: input < Number(process.env.SCORED) ? { score: 1 } : {} })',
    'passband.yml': {
      target: { module: 'app.mjs' },
      metrics: { score: { path: 'output.score' } },
      gate: { metrics: { score: { drop: 0.1 } } },
      cases: Array.from({ length: 10 }, (_, input) => ({ id: `c${input}`, input })),
      required_properties: [rated('ok', 'length', { min: 0 })],
    },
  })
  const base = await app.passband(['baseline'], { SCORED: '10' })
  const [few, many] = [
    await app.passband(['run', ...base.asBaseline], { SCORED: '9' }),
    await app.passband(['run', ...base.asBaseline], { SCORED: '5' }),
  ]
  expect([few.code, many.code, many.log]).toEqual([0, 3, expect.stringContaining('always gave `score` on the base')])
})
