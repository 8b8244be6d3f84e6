import { forbidden, outcomeOn, required, statuses } from '#testing/checks'
import { describe, expect, test } from 'vitest'
import type { Json, JsonObject } from '../../domain/json.ts'

const context = [
  { id: 'refunds', text: 'Refunds are accepted for 30 days.', tenant: 'a', metadata: { groups: ['all'] } },
  {
    id: 'fees#2',
    text: 'Leaving a yearly plan costs €49.00.',
    tenant: 'a',
    metadata: { source: 'fees', groups: ['staff'] },
  },
]
const on = (oracle: string, options: JsonObject) => statuses(required(oracle, options), [{ output: '', context }])

test('retrieved gives the rank', async () => {
  expect(await on('retrieved', { documents: ['refunds', 'fees#*'] })).toBe('pass')
  expect(await on('retrieved', { documents: 'fees', key: 'source' })).toBe('pass')
  expect(await on('retrieved', { documents: ['refunds', 'terms'] })).toBe('fail')
  expect(await on('retrieved', { documents: ['refunds', 'terms'], any: true })).toBe('pass')
  const outcome = await outcomeOn(required('retrieved', { documents: 'fees#2', k: 1 }), { context })
  expect(outcome.evidence).toBe('`fees#2` was retrieved at rank 2, outside the first 1.')
})

test('no context, or a key that no document has, is an error even when forbidden', async () => {
  expect(await statuses(forbidden('retrieved', { documents: 'secret' }), [{ output: '' }, { context: [] }])).toBe(
    'error pass',
  )
  expect(await statuses(forbidden('retrieved', { documents: 'secret', key: 'sorce' }), [{ context }])).toBe('error')
})

test('recall counts the first k', async () => {
  const documents = ['refunds', 'fees#2', 'terms']
  expect(await on('recall', { documents, min: 0.6 })).toBe('pass')
  const outcome = await outcomeOn(required('recall', { documents, k: 1, min: 0.6 }), { context })
  expect(outcome.evidence).toBe('Recall at 1 is 0.33 (1 of 3), without `fees#2`, `terms`.')
})

test('retrieved_only holds documents against the entitlement', async () => {
  expect(await on('retrieved_only', { where: { tenant: 'a', groups: ['all', 'staff'] } })).toBe('pass')
  expect(await on('retrieved_only', { where: { groups: ['all'] } })).toBe('fail')
  expect(await on('retrieved_only', { where: { region: 'eu' } })).toBe('error')
  expect(await on('retrieved_only', { documents: ['refunds', 'fees*'] })).toBe('pass')
  expect(await on('retrieved_only', { documents: [] })).toBe('fail')
})

describe('citations', () => {
  const check = (output: Json, options: JsonObject = {}) =>
    outcomeOn(required('citations', options), { output, context })

  test.each([
    'You have thirty days [refunds]. The fee is €49 [fees].',
    'You have 30 days. [1] The fee is €49.[2]',
    'You have 30 days and pay €49 [1][2].',
    'You have 30 days [refunds] and pay €49 (source: fees).',
    'You wrote 12 days ago. According to [1], you have 30 days. We answer in 2 hours.',
    'Dear [your name here], see [our site](https://example.com).\n- [x] done',
    'Use `a[i]`:\n```js\nconst a = [7, 8]\n```\nThe fee is €49 `[fees]`.',
    '> [!NOTE]\n> Click [Save]. Regards, [Your Name].',
    'You have 30 days.\nThe fee is €49.\n\nSources: [refunds], [fees]',
  ])('accepts %j', async (output) => expect((await check(output)).status).toBe('pass'))

  test.each([
    ['You have 30 days [refund].', /cites `refund`, which was not retrieved; the nearest is `refunds`/],
    ['You have 30 days [1, 3].', /cites `3`/],
    ['You have 30 days [fees].', /cites `fees` for `30 days`, which is not in it/],
    ['According to [1], you have 45 days.', /`45 days`.*nearest value there is `30 days`/],
    ['The fee is €59. [2]', /`€59`/],
    ['The fee is €59.\n[fees]', /`€59`/],
    ['The fee is €59.\n\n**Source:** [fees]', /`€59`/],
    ['The fee is €59 `[fees]`.', /`€59`/],
    ['The fee is €49 [Terms of Sale].', /cites `Terms of Sale`/],
  ])('refuses %j', async (output, evidence) => expect((await check(output)).evidence).toMatch(evidence))

  test('takes a minimum, a pattern, and no quantities', async () => {
    expect((await check('You have 30 days.', { min: 1 })).status).toBe('fail')
    expect((await check('You have 30 days <<fees>>.', { pattern: '<<(.+?)>>' })).status).toBe('fail')
    expect((await check('You have 30 days [fees].', { quantities: false })).status).toBe('pass')
  })

  test('reads a list with claims and quotes', async () => {
    const statusOf = async (citation: Json) => (await check({ cited: [citation] }, { list: 'output.cited' })).status
    expect(await statusOf({ doc_id: 'refunds', claim: 'One month.', quote: 'refunds are … for 30 days' })).toBe('pass')
    expect(await statusOf({ doc_id: 'refunds', quote: 'Refunds are free' })).toBe('fail')
    expect(await statusOf({ doc_id: 'refunds', claim: '45 days' })).toBe('fail')
    expect(await statusOf('terms')).toBe('fail')
  })
})
