import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { invariant, project, rated, sliceOf } from '#testing/project'
import { readBaseline } from '../baseline/baseline-file.ts'

const CORRECT = rated('correct', 'equals', { path: 'output.ok', value: true })
const cases = Array.from({ length: 8 }, (_, i) => ({ id: `c${i}`, input: i, slices: [i < 4 ? 'low' : 'high'] }))

/** WRONG and CRASH list the inputs that fail and that throw. */
const app = `export default ({ input }) => {
  if (process.env.CRASH?.includes(input)) throw new Error('boom')
  return { output: { ok: !process.env.WRONG?.includes(input), text: 'x'.repeat(process.env.LENGTH ?? 50) }, usage: { cost_usd: 0.01 } }
}`
const suite = (more = {}) => ({
  target: { module: 'app.mjs' },
  cases,
  required_properties: [CORRECT],
  ignore: ['*.md'],
  ...more,
})
const shop = (more = {}) => project({ 'passband.yml': suite(more), 'app.mjs': app })
const pool = (job: { out: string }) => readBaseline(path.join(job.out, 'baseline.json'))
const sizes = (job: { out: string }) => [...pool(job).cases.values()].map(({ runs }) => runs.length)

test('a pool is filled once and refreshed cheaply, and a merged regression refills its slice', async () => {
  const { passband } = shop()
  const first = await passband(['baseline'])
  const quiet = await passband(['baseline', ...first.asBaseline])
  expect([first.result.runs, quiet.result.runs, sizes(quiet)]).toEqual([160, 16, Array(8).fill(20)])
  expect(quiet.result.projected).toMatchObject({ runs: 16, cost_usd: expect.closeTo(0.16) })

  const moved = await passband(['baseline', ...quiet.asBaseline], { WRONG: '012' })
  expect([moved.code, moved.result.pool?.refilled_slices], moved.log).toEqual([0, expect.arrayContaining(['low'])])
  expect(moved.result.pool?.erosion.filter(({ status }) => status === 'regressed').map(({ slice }) => slice)).toContain(
    'low',
  )
  const next = await passband(['run', ...moved.asBaseline], { WRONG: '012' })
  expect([next.code, sliceOf(next.result, 'low').baseline?.rate]).toEqual([0, 0.25])

  const accepted = await passband(['baseline', '--anchor', ...moved.asBaseline], { WRONG: '012' })
  const after = await passband(['baseline', ...accepted.asBaseline], { WRONG: '012' })
  expect(after.result.pool?.erosion.map(({ status }) => status)).toEqual(['steady', 'steady', 'steady'])
  expect(after.result.trend).toHaveLength(5)
})

test('a merged violation is existing to the next pull request, and the return of a mended one is new', async () => {
  const { passband } = shop({
    required_properties: [{ ...CORRECT, severity: 'blocking' }],
    gate: { existing_violations: 'warn' },
  })
  const clean = await passband(['baseline'])
  const merged = await passband(['baseline', ...clean.asBaseline], { WRONG: '01' })
  const innocent = await passband(['run', ...merged.asBaseline], { WRONG: '01' })
  const mended = await passband(['baseline', ...merged.asBaseline])
  const relapse = await passband(['run', ...mended.asBaseline], { WRONG: '01' })
  expect([innocent, relapse].map(({ code, result }) => [code, result.violations.map(({ status }) => status)])).toEqual([
    [0, ['existing', 'existing']],
    [1, ['new', 'new']],
  ])
})

test('a shift that was merged is not reported against the next pull request', async () => {
  const { passband } = shop()
  const merged = await passband(['baseline', ...(await passband(['baseline'])).asBaseline], { LENGTH: '500' })
  expect(merged.result.shifts.map(({ metric }) => metric)).toContain('output_chars')
  const next = await passband(['run', ...merged.asBaseline], { LENGTH: '500' })
  expect(next.result.shifts.map(({ metric }) => metric)).not.toContain('output_chars')
})

test('a metric that was edited is not compared with its earlier self', async () => {
  const example = shop({ metrics: { size: 'size(output.text)' } })
  const { asBaseline } = await example.passband(['baseline'])
  const shifted = async (env = {}) =>
    (await example.passband(['run', ...asBaseline], env)).result.shifts.map(({ metric }) => metric)
  expect(await shifted({ LENGTH: '500' })).toContain('size')
  example.write({ 'passband.yml': suite({ metrics: { size: 'size(output.text) * 10' } }) })
  expect(await shifted()).not.toContain('size')
})

test('a case that ended in errors keeps its earlier runs, and is selected again', async () => {
  const { passband } = shop()
  const first = await passband(['baseline'])
  const crashed = await passband(['baseline', ...first.asBaseline], { CRASH: '3' })
  expect([crashed.code, pool(crashed).pending]).toEqual([3, ['c3']])
  expect(pool(crashed).cases.get('c3')).toEqual(pool(first).cases.get('c3'))
  const next = await passband(['baseline', ...crashed.asBaseline, '--changed', 'README.md'])
  expect([next.result.cases.map(({ id }) => id), pool(next).pending, pool(next).cases.size]).toEqual([['c3'], [], 8])
})

test('under a budget, the pool fills over several jobs', async () => {
  const { passband } = shop({ budget: { runs: 100 } })
  const first = await passband(['baseline'])
  expect([first.code, first.result.runs, Math.min(...sizes(first))], first.log).toEqual([0, 100, 12])
  const second = await passband(['baseline', ...first.asBaseline, '--changed', 'README.md'])
  expect([sizes(second), pool(second).pending]).toEqual([Array(8).fill(20), []])
})

test('a removed case leaves the pool, and a changed property loses its old outcomes', async () => {
  const example = shop()
  const first = await example.passband(['baseline'])
  example.write({
    'passband.yml': suite({ cases: cases.slice(1), required_properties: [{ ...CORRECT, value: false }] }),
  })
  const second = await example.passband(['baseline', ...first.asBaseline])
  const outcomes = [...pool(second).cases.values()].flatMap(({ runs }) => runs.map((run) => run.outcomes.correct))
  expect(outcomes).toEqual(Array(140).fill('fail'))
})

test('a violation fails the job, and the baseline is stored all the same', async () => {
  const job = await shop({
    forbidden_properties: [invariant('wordy', 'contains', { path: 'output.text', value: 'x' })],
  }).passband(['baseline'])
  expect([job.code, pool(job).cases.size]).toEqual([1, 8])
})

test('a missed floor fails the job too', async () => {
  const job = await shop({ gate: { floors: { low: 0.9 } } }).passband(['baseline'], { WRONG: '0' })
  expect([job.code, pool(job).cases.size]).toEqual([1, 8])
})

test('a property whose severity changes counts the crashes in the pool as it now counts its own', async () => {
  const example = project({
    'app.mjs': `export default ({ run }) => {
    if (run === 20) throw new Error('boom')
    return { output: { ok: !(process.env.WRONG && run === 1) } }
  }`,
  })
  async function job(severity: string, args: string[], env = {}) {
    const required_properties = [{ ...CORRECT, severity }]
    example.write({
      'passband.yml': suite({ cases: cases.slice(0, 1), required_properties, gate: { existing_violations: 'warn' } }),
    })
    return example.passband(args, env)
  }
  const against = async (severity: string) => ['run', ...(await job(severity, ['baseline'])).asBaseline]
  const lowered = await job('distributional', await against('blocking'))
  expect(sliceOf(lowered.result, 'all').baseline).toMatchObject({ passed: 19, runs: 20 })
  const raised = await job('blocking', await against('distributional'), { WRONG: '1' })
  expect(raised.result.violations).toMatchObject([{ status: 'new', baseline: { failed: 0, runs: 19 } }])
})

test('a damaged or newer baseline is refused before anything runs', async () => {
  const example = shop()
  const text = (await example.passband(['baseline'])).read('baseline.json')
  const damaged = {
    damaged: text.slice(0, 200),
    'format 2': text.replace('"format":1', '"format":2'),
    'cases.0': text.replace('"outcomes":"pp', '"outcomes":"'),
  }
  for (const [cause, content] of Object.entries(damaged)) {
    example.write({ 'stored.json': content })
    const job = await example.passband(['run', '--baseline', 'stored.json'])
    expect([job.code, fs.readdirSync(job.out)]).toEqual([2, []])
    expect(job.log).toMatch(new RegExp(`^stored.json .*${cause}`))
  }
})

test('a refill that the budget cut off is left for the next job', async () => {
  const example = shop()
  const first = await example.passband(['baseline'])
  example.write({ 'passband.yml': suite({ budget: { runs: 12 } }) })
  const cut = await example.passband(['baseline', ...first.asBaseline], { WRONG: '01234567' })
  expect([Math.max(...sizes(cut)), pool(cut).pending.length]).toEqual([2, 8])
})

test("a job does not replace another suite's baseline unasked, and a check says whose it used", async () => {
  const example = shop()
  const stored = (await example.passband(['baseline'])).read('baseline.json')
  example.write({
    'passband.yml': suite({ name: 'other' }),
    '.passband/job-2/baseline.json': stored,
    '.passband/job-3/baseline.json': stored,
  })
  const refused = await example.passband(['baseline'])
  expect([refused.code, refused.read('baseline.json')]).toEqual([2, stored])
  const checked = await example.passband(['run'], { WRONG: '0123' })
  expect([checked.code, checked.read('baseline.json')]).toEqual([1, stored])
  expect(checked.result.warnings[0]!.kind).toBe('foreign_baseline')
  expect(pool(await example.passband(['baseline', ...refused.asBaseline])).suite).toBe('other')
})
