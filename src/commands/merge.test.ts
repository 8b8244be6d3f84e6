import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { invariant, project, rated, violationsOf } from '#testing/project'
import { aCase } from '#testing/samples'
import { shareOut } from './shard.ts'

const suite = (more = {}) => ({
  target: { module: 'app.mjs' },
  cases: Array.from({ length: 12 }, (_, i) => ({ id: `c${i}`, input: i, slices: [`s${i % 2}`] })),
  required_properties: [
    rated('correct', 'equals', { path: 'output.ok', value: true }),
    invariant('steady', 'consistent', { path: 'output.fee' }),
  ],
  ...more,
})
const shop = () =>
  project({
    'passband.yml': suite(),
    'app.mjs': `export default ({ input, seed, run }) => ({ ok: seed % 100 < (process.env.HARM && input % 2 ? 30 : 95), fee: process.env.HARM && input === 1 && run > 2 ? 2 : 1 })`,
  })

async function shards(example: ReturnType<typeof shop>, args: string[], env = {}) {
  const jobs = await Promise.all([1, 2].map((index) => example.passband([...args, '--shard', `${index}/2`], env)))
  expect(
    jobs.map(({ code }) => code),
    jobs[0]!.log,
  ).toEqual([0, 0])
  return jobs.map(({ out }) => out) as [string, string]
}

test('shards merge to the baseline and the result of one job', async () => {
  const example = shop()
  const whole = await example.passband(['baseline', '--seed', '3'])
  const merged = await example.passband(['merge', ...(await shards(example, ['baseline', '--seed', '3']))])
  const outcomes = (job: typeof whole) =>
    JSON.parse(job.read('baseline.json')).cases.map(({ properties }: any) => properties)
  expect(outcomes(merged)).toEqual(outcomes(whole))

  const flags = [...whole.asBaseline, '--seed', '4']
  const one = await example.passband(['run', ...flags], { HARM: '1' })
  const joined = await example.passband(
    ['merge', ...(await shards(example, ['run', ...flags], { HARM: '1' })), ...whole.asBaseline],
    { HARM: '1' },
  )
  expect([joined.code, joined.result.seed, violationsOf(joined.result)]).toEqual([1, 4, ['c1:steady']])
  expect([joined.result.slices, joined.runs().length]).toEqual([one.result.slices, one.result.runs])
})

test('a shard that is missing, repeated, cut short, or of another seed or suite is never a pass', async () => {
  const example = shop()
  const [first, second] = await shards(example, ['run', '--seed', '1'])
  const otherSeed = (await example.passband(['run', '--seed', '2', '--shard', '2/2'])).out
  const merge = async (...dirs: string[]) => {
    const job = await example.passband(['merge', ...dirs])
    return `${job.code} ${job.result?.reasons[0]?.message ?? job.log}`
  }
  expect(await merge(first)).toBe('3 Shard `2/2` is missing.')
  expect(await merge(first, first, second)).toBe('3 Shard 1/2 was given twice.')
  expect(await merge(first, otherSeed)).toBe('3 Shard 2/2 ran with seed 2, not 1.')
  expect(await merge(first, 'nowhere')).toMatch(/^3 .*cannot be read/)
  fs.writeFileSync(path.join(second, 'runs.jsonl'), '')
  expect(await merge(first, second)).toMatch(/^2 [^]*made 12 runs, but this file holds 0/)
  example.write({ 'passband.yml': suite({ environment: { model: 'another' } }) })
  expect(await merge(first, second)).toMatch(/^3 .*another suite/)
})

test('shares are balanced by recorded duration', () => {
  const durations = { slow: 900, a: 300, b: 300, c: 300 }
  const cases = new Map(
    Object.entries(durations).map(([id, latency_ms]) => [id, { runs: [{ metrics: { latency_ms } }] } as any]),
  )
  const shares = shareOut(
    ['a', 'b', 'slow', 'c'].map((id) => aCase({ id })),
    2,
    () => 2,
    { created_at: '', cases },
  )
  expect(shares.map((share) => share.map(({ id }) => id))).toEqual([['slow'], ['a', 'b', 'c']])
})
