import { expect, test } from 'vitest'
import type { ToolCall } from '../domain/reply.ts'
import { withAskedCalls, withReportedCalls } from './merge-calls.ts'

const call = (name: string, args = {}, more = {}): ToolCall => ({ name, arguments: args, ...more })
const names = (calls: ToolCall[]) => calls.map(({ name }) => name).join(' ')
const reportedWith = (known: ToolCall[], reported: ToolCall[]) => withReportedCalls(known, reported, new Set(known))

test.each([
  ['refund refund', 'refund auth refund', 'refund auth refund'],
  ['refund', 'auth refund notify', 'auth refund notify'],
  ['refund refund', 'refund', 'refund refund'],
  ['refund', 'refund refund', 'refund refund'],
  ['refund refund', 'refund notify', 'refund refund notify'],
  ['refund auth', 'auth refund', 'refund auth'],
  ['refund', 'mcp__shop__refund', 'refund'],
])('simulated "%s" and reported "%s" make "%s"', (simulated, reported, merged) => {
  const [known = [], told = []] = [simulated, reported].map((list) => list.split(' ').map((name) => call(name)))
  expect(names(reportedWith(known, told))).toBe(merged)
})

test('a reply cannot hide the error of a simulated call, nor a call with other arguments', () => {
  const failed = call('refund', { id: 1, customer: 'a' }, { error: 'down' })
  const other = call('refund', { id: 2 })
  expect(reportedWith([failed], [call('refund', { id: 1 }, { result: 'ok' }), other])).toEqual([failed, other])
})

test("the reply knows better than the gateway how the application's own tool fared", () => {
  const seen = [call('search', {}, { result: 'Error: down' })]
  expect(withReportedCalls(seen, [call('search', {}, { error: 'down' })], new Set())).toEqual([
    call('search', {}, { error: 'down' }),
  ])
})

test("the application's own calls fall in among the simulated ones", () => {
  const asked = ['before', 'simulated', 'after'].map((name) => ({ at: 2, call: call(name) }))
  const made = [
    { at: 1, call: call('first') },
    { at: 3, call: call('simulated', { added: true }) },
    { at: 4, call: call('last') },
  ]
  expect(names(withAskedCalls(made, asked))).toBe('first before simulated after last')
})

test('a call that the application refused is not taken for the one that it made later', () => {
  const asked = [
    { at: 1, call: call('refund') },
    { at: 2, call: call('auth') },
    { at: 4, call: call('refund') },
  ]
  const made = [
    { at: 3, call: call('auth') },
    { at: 5, call: call('refund') },
  ]
  expect(names(withAskedCalls(made, asked))).toBe('refund auth refund')
})
