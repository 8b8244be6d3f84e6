import { expect, test } from 'vitest'
import { forbidden, outputs, required, statuses } from '#testing/checks'
import { type Asked, scriptedModel, section, verdict } from '#testing/models'
import { exactly, project, rated, sliceOf } from '#testing/project'

/** Prefers the longer reply, and between equals the first. */
const byLength = (asked: Asked) =>
  verdict(section(asked, 'reply_A')!.length >= section(asked, 'reply_B')!.length ? 'A' : 'b')

test('both orders are asked, and a flip is a tie', async () => {
  const { models, asked } = await scriptedModel(byLength)
  const on = (must: string) =>
    statuses(required('pairwise', { reference: 'xx', must }), outputs('yyy', 'yy', 'y'), { suite: { models } })
  expect([await on('not_lose'), await on('win'), asked.length]).toEqual(['pass pass fail', 'pass fail fail', 12])
})

test('one order without an answer is an error, even when negated', async () => {
  const { models } = await scriptedModel((asked) => (section(asked, 'reply_A') === 'xx' ? 'Hm.' : verdict('B')))
  expect(await statuses(forbidden('pairwise', { reference: 'xx' }), outputs('y'), { suite: { models } })).toBe('error')
})

test('a blocking comparison with a baseline that is not there is an error', async () => {
  const { models } = await scriptedModel(byLength)
  expect(await statuses(required('pairwise', { against: 'baseline' }), outputs('y'), { suite: { models } })).toBe(
    'error',
  )
})

test("the baseline's whole reply is compared with, once there is one", async () => {
  const { models, asked } = await scriptedModel(byLength)
  const app = project({
    'passband.yml': {
      target: { module: 'app.mjs' },
      models,
      sampling_policy: exactly(2),
      cases: [{ id: 'a', input: 1 }],
      required_properties: [rated('no_worse', 'pairwise', { against: 'baseline', require: '2/2' })],
    },
    'app.mjs': `export default () => 'old '.repeat(300)`,
  })
  const first = await app.passband(['baseline'])
  expect([first.code, asked.length], first.log).toEqual([0, 0])
  expect(first.result.warnings.map(({ kind }) => kind)).toContain('not_checked')
  app.write({ 'app.mjs': `export default () => 'new '.repeat(200)` })
  const second = await app.passband(['run', ...first.asBaseline])
  expect([second.code, sliceOf(second.result, 'all', 'no_worse').passed], second.log).toEqual([1, 0])
  expect(second.read('comment.md')).toContain("preferred the baseline's reply")
})
