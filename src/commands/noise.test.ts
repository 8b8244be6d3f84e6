import { expect, test } from 'vitest'
import { project, rated } from '#testing/project'
import type { Noise } from './noise.ts'

const suite = (more = {}) => ({
  target: { module: 'app.mjs' },
  cases: Array.from({ length: 12 }, (_, i) => ({ id: `c${i}`, input: i, slices: [i < 4 ? 'flaky' : 'steady'] })),
  required_properties: [rated('correct', 'contains', { value: 'yes' })],
  ...more,
})
const FLAKY = `export default ({ input, run }) => ({ output: (input < 4 && run % 2 ? 'no ' : 'yes ') + run, usage: { cost_usd: 0.01 } })`

test('measures each slice, prices the runs, and prints floors that the system keeps', async () => {
  const app = project({ 'passband.yml': suite(), 'app.mjs': FLAKY })
  const job = await app.passband(['noise', '--drop', '10%'])
  const noise = JSON.parse(job.read('noise.json')) as Noise
  const [, flaky, steady] = noise.slices
  expect([job.code, noise.runs, noise.warnings.map(({ kind }) => kind)]).toEqual([0, 240, ['underpowered']])
  expect(flaky).toMatchObject({ slice: 'flaky', rate: 0.5, flaky_cases: 4, spread: Math.sqrt(0.25 / 8), floor: 0 })
  expect(steady!.floor).toBeLessThan(1)
  expect(flaky!.needs!.max_runs).toBeGreaterThan(steady!.needs!.max_runs)
  expect(flaky!.cost!.job.cost_usd).toBeCloseTo(4 * flaky!.needs!.max_runs * 0.01, 6)
  expect(job.log).toContain(`steady: ${steady!.floor}`)

  app.write({
    'passband.yml': suite({
      gate: { floors: Object.fromEntries(noise.slices.map(({ slice, floor }) => [slice, floor])) },
    }),
  })
  expect((await app.passband(['run'])).code).toBe(0)
})

test('warns of copies of one reply, and keeps to the budget', async () => {
  const job = await project({
    'passband.yml': suite({ budget: { runs: 60 } }),
    'app.mjs': `export default () => 'yes'`,
  }).passband(['noise'])
  expect(job.code).toBe(0)
  expect(job.log).toContain('The runs look cached')
  expect(job.log).toContain('The budget ended after 60 of 240 runs')
})

test('a system that crashes is an error, and a drop must be a share', async () => {
  const app = project({ 'passband.yml': suite(), 'app.mjs': `export default () => { throw new Error('boom') }` })
  expect(await app.passband(['noise', '--runs', '2'])).toMatchObject({ code: 3, log: expect.stringContaining('boom') })
  expect(await app.passband(['noise', '--drop', '10'])).toMatchObject({
    code: 2,
    log: expect.stringContaining('0.1 or 10%'),
  })
})
