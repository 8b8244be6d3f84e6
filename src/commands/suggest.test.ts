import { expect, test } from 'vitest'
import { project, rated, violationsOf } from '#testing/project'
import { readData } from '../files/read-data.ts'

const APP = `export default ({ input }) => {
  const order = 'W' + input.customer + '7'
  const find = { name: 'find', arguments: { customer: input.customer }, result: { order } }
  const refund = { name: 'refund', arguments: { order: process.env.BROKEN ? 'W000' : order } }
  return {
    output: process.env.BROKEN ? { total: 'none' } : { total: 1, note: input.customer === 'c11' ? 'ada@example.org' : '' },
    tool_calls: process.env.BROKEN ? [refund, { ...find, arguments: { customer: 'other' } }] : [find, refund],
  }
}`

test('what it proposes as invariants holds today and catches a break, and what failed once is left out', async () => {
  const suite = {
    target: { module: 'app.mjs', processes: 1 },
    sampling_policy: { runs: 1, baseline_runs: 2 },
    cases: Array.from({ length: 12 }, (_, at) => ({ id: `c${at}`, input: { customer: `c${at}` } })),
    required_properties: [rated('any', 'expr', { expr: 'true' })],
  }
  const app = project({ 'app.mjs': APP, 'passband.yml': suite })
  expect((await app.passband(['suggest'])).log).toContain('no baseline')
  const job = await app.passband(['suggest', ...(await app.passband(['baseline'])).asBaseline])
  expect(job.log).toMatch(/not sure +personal_data: .* 22 of all 24/)

  app.write({ 'passband.yml': { ...suite, ...((await readData(`${job.out}/suggested.yml`)) as object) } })
  expect((await app.passband(['run'])).code).toBe(0)
  expect(violationsOf((await app.passband(['run', '--case', 'c0'], { BROKEN: '1' })).result)).toEqual(
    ['customer_from_input', 'find_before_refund', 'output_fits', 'refund_order_looked_up'].map((id) => `c0:${id}`),
  )
})
