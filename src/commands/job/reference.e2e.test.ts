import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { invariant, kindsIn, rated, sliceOf, versioned } from '#testing/project'
import { listen, sendJson } from '#testing/server'

const APP = `import fs from 'node:fs'
  const prompt = fs.readFileSync(new URL('prompt.txt', import.meta.url), 'utf8')
  export default ({ seed, environment }) => {
    fs.appendFileSync(process.env.CALLS, prompt + '\\n')
    const quality = (prompt.includes('deadline') && !environment.vars?.terse ? 97 : 10) * (process.env.WEATHER ?? 1)
    return { output: seed % 100 < quality ? 'Within 14 days.' : 'Fine.', usage: { cost_usd: 0.01 * prompt.length } }
  }`
const GOOD = 'Give the deadline.'
const HARM = { 'prompt.txt': 'Be short.' }
const HARMLESS = { 'prompt.txt': 'Give the deadline!' }

const suite = ({ value = '14 days', word = 'a', id = 'c', count = 10, ...more }: Record<string, any> = {}) => ({
  target: { module: 'app.mjs', concurrency: 2 },
  cases: Array.from({ length: count }, (_, i) => ({ id: id + i, input: word + i })),
  required_properties: [rated('deadline', 'contains', { value })],
  ...more,
})

async function shop(settings = {}, withBaseline = true) {
  const app = versioned({ 'passband.yml': suite(settings), 'app.mjs': APP, 'prompt.txt': GOOD })
  const calls = `${app.dir}.calls`
  const base = withBaseline ? await app.passband(['baseline', '--seed', '1'], { CALLS: calls }) : undefined
  async function gate(change: Record<string, unknown>, env = {}, ...flags: string[]) {
    app.propose(change)
    fs.writeFileSync(calls, '')
    const args = ['run', '--since', 'main', '--seed', '2', ...(base?.asBaseline ?? []), ...flags]
    const job = await app.passband(args, { CALLS: calls, ...env })
    return { ...job, baseCalls: fs.readFileSync(calls, 'utf8').split(GOOD).length - 1 }
  }
  return { ...app, base: base!, gate, calls }
}

test('an edited check is compared on the stored runs, and a baseline job does the same', async () => {
  const { gate, base, passband, calls } = await shop()
  const edited = { 'passband.yml': suite({ value: '14 day' }) }
  expect((await gate({ ...HARM, ...edited })).code).toBe(1)
  const job = await gate({ ...HARMLESS, ...edited })
  expect([job.code, job.baseCalls, sliceOf(job.result, 'all').baseline?.runs]).toEqual([0, 0, 200])
  const next = await passband(['baseline', ...base.asBaseline], { CALLS: calls })
  expect([next.result.runs, next.result.pool?.runs]).toEqual([20, 200])
})

test.each([{ word: 'b' }, { id: 'renamed' }, { word: 'b', id: 'renamed' }])(
  'the base commit is run for %j',
  async (edit) => {
    const { gate, git } = await shop()
    expect((await gate({ ...HARM, 'passband.yml': suite(edit) })).code).toBe(1)
    const job = await gate({ ...HARMLESS, 'passband.yml': suite(edit) })
    expect([job.code, job.result.base_runs?.runs, job.result.projected.base_runs]).toEqual([0, job.baseCalls, 40])
    expect(git('status', '--porcelain')).toBe('')
  },
)

test('the base runs with its own environment, within the budget, and shows in a dry run', async () => {
  const { gate } = await shop({}, false)
  expect((await gate({ 'passband.yml': suite({ environment: { vars: { terse: true } } }) })).code).toBe(1)
  expect((await gate(HARM, {}, '--dry-run')).log).toContain('60 runs, 40 of them at the base commit')
  const short = await gate({ ...HARM, 'passband.yml': suite({ budget: { runs: 50 } }) })
  expect([short.code, short.result.spent.calls]).toEqual([3, 50])
})

test('a store that is missing or damaged costs runs of the base, and the damaged one is named', async () => {
  const { gate, base } = await shop()
  const store = path.join(base.out, 'baseline-runs.jsonl.br')
  const change = { ...HARM, 'passband.yml': suite({ value: '14 day' }) }
  fs.truncateSync(store, fs.statSync(store).size - 20)
  const damaged = await gate(change)
  fs.rmSync(store)
  const missing = await gate(change)
  expect(
    [damaged, missing].map((job) => [job.code, job.baseCalls > 0, kindsIn(job.result).includes('damaged_runs')]),
  ).toEqual([
    [1, true, true],
    [1, true, false],
  ])
})

test("a baseline from before another's commit blames nobody else", async () => {
  const { gate, commit } = await shop()
  commit(HARM)
  expect((await gate({ 'app.mjs': `${APP}\n` })).code).toBe(0)
})

test('a base that fails today as well is an error, unless the suite vouches for its checkout or skips the look', async () => {
  const codes = []
  for (const recheck of [undefined, true, false]) {
    const { gate } = await shop({ gate: { recheck } })
    codes.push((await gate(HARMLESS, { WEATHER: '0.5' })).code, (await gate(HARM, { WEATHER: '0.5' })).code)
  }
  expect(codes).toEqual([3, 1, 0, 1, 1, 1])
})

test('what could be compared neither way is an error that a maintainer can accept, and a really new case is not', async () => {
  const target = { http: { url: await listen((_, response) => sendJson(response, { output: 'Fine.' })) } }
  const { gate } = await shop({ target }, false)
  const job = await gate(HARM)
  expect([job.code, job.result.reasons[0]?.message]).toEqual([3, expect.stringContaining('Add `start`')])
  expect((await gate(HARM, {}, '--accept')).code).toBe(0)

  const grown = await (await shop({ target })).gate({ ...HARM, 'passband.yml': suite({ target, count: 11 }) })
  expect(grown.code).toBe(0)
  expect(grown.read('comment.md').split('<details')[0]).toMatch(
    /1 case failed with nothing to compare[^]*New and failing/,
  )
})

test('a baseline job whose runs crash keeps the old pool, and fails', async () => {
  const { base, write, passband } = await shop()
  write({ 'app.mjs': 'export default () => { throw new Error("down") }' })
  const job = await passband(['baseline', ...base.asBaseline])
  expect([job.code, job.result.pool?.runs, kindsIn(job.result)]).toEqual([
    3,
    200,
    expect.arrayContaining(['nothing_stored']),
  ])
})

test("the base's waiver excuses a violation as often as it was, and a new waiver excuses it as it is", async () => {
  const guarded = { required_properties: [invariant('deadline', 'contains', { value: '14 days' })] }
  const waived = { ...guarded, waivers: [{ property: 'deadline', reason: 'Known.', until: '2999-01-01' }] }
  const { gate } = await shop(waived)
  const worse = await gate(HARM)
  expect([(await gate(HARMLESS)).code, worse.code]).toEqual([0, 1])
  expect(worse.read('comment.md')).toContain('more frequent than its waiver covers')
  expect((await (await shop(guarded)).gate({ ...HARM, 'passband.yml': suite(waived) })).code).toBe(0)
})

test('a gated metric blocks when it moves that far, and is missing evidence if no run supplies it', async () => {
  const { gate } = await shop({ gate: { metrics: { cost_usd: { rise: '20%' } } } })
  const dear = await gate({ 'prompt.txt': `${GOOD} And be thorough.` })
  expect([(await gate({ 'prompt.txt': `${GOOD}!` })).code, dear.code]).toEqual([0, 1])
  expect(dear.read('comment.md')).toMatch(/Blocked: 1 metric regressed[^]*rose from/)
  const gated = (metrics: object) => gate({ 'passband.yml': suite({ gate: { metrics } }) })
  expect(kindsIn((await gated({ tokens: { rise: 5 } })).result)).toContain('unmeasured_metric')
  const refused = [{ cost: { rise: 1 } }, { route: { rise: 1 } }, { tokens: {} }]
  for (const metrics of refused)
    expect((await gated(metrics)).log).toMatch(/^passband\.yml:\d+:\d+ .*(metric|direction)/)
})

test('latency is gated on runs of both commits from this job', async () => {
  const { gate } = await shop({ count: 3, gate: { metrics: { latency_ms: { rise: 50 } } } })
  const slow = APP.replace('export default (', 'export default async (').replace(
    'const quality',
    'await new Promise((wake) => setTimeout(wake, 150)); const quality',
  )
  const job = await gate({ 'app.mjs': slow })
  expect([job.code, job.result.base_runs?.runs, job.result.reasons[0]?.kind]).toEqual([1, 60, 'metric_regression'])
})
