import { expect, test } from 'vitest'
import { scriptedModel, section } from '#testing/models'
import { exactly, invariant, project, violationsOf } from '#testing/project'

const REWORDINGS = {
  'Refund my €20 order': ['Money back for my 20 euro order, please', 'Refund my €25 order', 'refund my €20 order'],
  'Where is my parcel?': ['Has it shipped?'],
  'Cancel in 3 days': ['Cancel next week'],
}

test('paraphrases are generated once, kept, and then used', async () => {
  const { models, asked } = await scriptedModel((one) =>
    JSON.stringify({ paraphrases: REWORDINGS[section(one, 'message')!] }),
  )
  const suite = (count: number) => ({
    target: { module: 'app.mjs' },
    models,
    sampling_policy: exactly(1),
    cases: Object.keys(REWORDINGS)
      .slice(0, count)
      .map((message, at) => ({ id: `c${at}`, input: { message, user: 'u1' } })),
    relations: [invariant('wording', 'same', { change: { paraphrase: { file: 'more/wordings.json' } } })],
  })
  const app = project({
    'passband.yml': suite(1),
    'app.mjs': `export default ({ input }) => ({ refund: input.message.includes('Refund') })`,
  })
  const stored = () => JSON.parse(app.read('more/wordings.json')).paraphrases

  const early = await app.passband(['run'])
  expect([early.code, early.log]).toEqual([3, expect.stringContaining('passband paraphrase')])
  expect((await app.passband(['paraphrase'])).code).toBe(0)
  expect(stored()).toEqual({ 'Refund my €20 order': ['Money back for my 20 euro order, please'] })
  expect(violationsOf((await app.passband(['run'])).result)).toEqual(['c0:wording'])

  const edited = { 'Refund my €20 order': ['Edited'], 'An old case': ['Kept'] }
  app.write({ 'passband.yml': suite(3), 'more/wordings.json': { format: 1, paraphrases: edited } })
  const later = await app.passband(['paraphrase'])
  expect([later.code, asked.length, stored()]).toEqual([
    3,
    3,
    { ...edited, 'Where is my parcel?': ['Has it shipped?'] },
  ])
  expect(later.log).toContain('1 kept, 1 failed')

  const unknown = await app.passband(['paraphrase', '--model', 'juge'])
  expect([unknown.code, unknown.log]).toEqual([2, expect.stringContaining('Did you mean `judge`?')])
})
