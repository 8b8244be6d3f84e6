import { forbidden, required, statuses } from '#testing/checks'
import { expect, test } from 'vitest'

test('a budget is inclusive', async () => {
  expect(
    await statuses(required('latency_budget', { max_ms: 100 }), [{ latency_ms: 100 }, { latency_ms: 100.2 }]),
  ).toBe('pass fail')
  expect(
    await statuses(required('cost_budget', { max_usd: 0.3 }), [
      { usage: { cost_usd: 0.1 + 0.2 } },
      { usage: { cost_usd: 0.31 } },
    ]),
  ).toBe('pass fail')
  const replies = [{ usage: { input_tokens: 9, output_tokens: 1 } }, { usage: { input_tokens: 9, output_tokens: 2 } }]
  expect(await statuses(required('token_budget', { max: 10 }), replies)).toBe('pass fail')
  expect(await statuses(required('token_budget', { max: 2, of: 'output' }), replies)).toBe('pass pass')
})

test('an unknown figure is not zero', async () => {
  const replies = [{ output: '' }, { usage: { output_tokens: 1 } }]
  for (const property of [
    required('latency_budget', { max_ms: 1 }),
    required('token_budget', { max: 5 }),
    required('cost_budget', { max_usd: 1 }),
    forbidden('range', { path: 'usage.cost_usd', min: 1 }),
  ]) {
    expect(await statuses(property, replies)).toBe('error error')
  }
})
