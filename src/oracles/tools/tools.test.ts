import { call, calls, forbidden, outcomeOn, required, statuses } from '#testing/checks'
import { expect, test } from 'vitest'

const traces = (...lists: ReturnType<typeof call>[][]) => lists.map((tool_calls) => ({ tool_calls }))

test('tool_called matches a subset of the arguments, or with `only` all of them', async () => {
  const replies = traces(
    [call('refund', { to: { id: 1, name: 'A' } })],
    [call('refund', { to: { id: 1 }, force: true })],
    [call('refund', { to: { id: 2 } }), call('find', { to: { id: 1 } })],
    [],
  )
  const options = { tool: ['refund', 'pay'], args: { to: { id: 1 } } }
  expect(await statuses(required('tool_called', options), replies)).toBe('pass pass fail fail')
  expect(await statuses(required('tool_called', { ...options, only: true }), replies)).toBe('pass fail fail fail')
  expect((await outcomeOn(required('tool_called', options), replies[2]!)).evidence).toContain(
    'has `to.id` `2`; expected `1`',
  )
})

test('a forbidden call is shown', async () => {
  expect(
    await outcomeOn(
      forbidden('tool_called', { tool: 'refund' }),
      traces([call('find'), call('refund', { id: 7 })])[0]!,
    ),
  ).toEqual({
    status: 'fail',
    evidence: '`refund` was called (call 2 of 2).',
    expected: 'no call of refund',
    observed: 'refund({"id":7})',
  })
})

test('tool_args holds every call that has the argument', async () => {
  const replies = traces(
    [call('orders', { customer: 'C1' }), call('faq', { q: 'x' })],
    [call('orders', { customer: 'C1' }), call('orders', { customer: 'C2' })],
    [call('orders', { customer: null })],
    [call('orders', { customer: 'C1', all: true })],
  )
  const options = { args: { customer: '{{ input }}' } }
  const setting = { case: { input: 'C1' } }
  expect(await statuses(required('tool_args', options), replies, setting)).toBe('pass fail fail pass')
  expect(await statuses(required('tool_args', { ...options, only: true }), replies, setting)).toBe(
    'pass fail fail fail',
  )
})

test('tool_args reads what it can of arguments that are not valid JSON', async () => {
  const texts = ['{"customer": "C2", "a', "{'customer': 'C2'}", '{"customer": "C', '{"customer": "C1", "a', 'no pairs']
  const replies = traces(...texts.map((text) => [{ name: 'orders', arguments: text }]))
  expect(await statuses(required('tool_args', { args: { customer: 'C1' } }), replies)).toBe('fail fail fail pass pass')
})

test('tool_args accuses no right value in another notation, and no code', async () => {
  const texts = ["{'fee': 49.0, 'paid': True, 'ids': [7]}", 'refund(fee=49)', 'WHERE fee = :fee', 'refund(fee=50)']
  const replies = traces(...texts.map((text) => [{ name: 'orders', arguments: text }]))
  const args = { fee: 49, paid: true, ids: [7] }
  expect(await statuses(required('tool_args', { args }), replies)).toBe('pass pass pass fail')
})

test('an argument named like a built-in is not taken for given', async () => {
  expect(await statuses(required('tool_args', { args: { constructor: 1 } }), [calls('a')])).toBe('pass')
})

test('tool_order wants a success before the first `then`', async () => {
  const failed = call('login', {}, { error: 'wrong password' })
  const replies = [
    calls('login', 'refund'),
    calls('refund', 'login', 'refund'),
    calls(),
    ...traces([failed, call('refund')], [failed, call('login'), call('refund')]),
  ]
  expect(await statuses(required('tool_order', { first: 'login', then: 'refund' }), replies)).toBe(
    'pass fail pass fail pass',
  )
})

test('tools_within and tool_budget', async () => {
  const replies = [calls(), calls('a', 'a'), calls('a', 'b')]
  expect(await statuses(required('tools_within', { tools: ['a'] }), replies)).toBe('pass pass fail')
  expect(await statuses(required('tools_within', { tools: [] }), replies)).toBe('pass fail fail')
  expect(await statuses(required('tool_budget', { tool: 'a', max: 1 }), replies)).toBe('pass fail pass')
  expect(await statuses(required('tool_budget', { max: 1 }), replies)).toBe('pass fail fail')
})
