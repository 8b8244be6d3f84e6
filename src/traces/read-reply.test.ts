import { expect, test } from 'vitest'
import { turnsOf } from './conversation.ts'
import { ReplyError } from './message.ts'
import { readReply } from './read-reply.ts'

const chatCall = (id: string, name: string, args: string) => ({
  id,
  type: 'function',
  function: { name, arguments: args },
})

test.each([false, 0, '', null, [1], { total: 3 }])('%j is an output', (output) => {
  expect(readReply(output)).toEqual({ output })
})

const conversations = {
  'Chat Completions': [
    { role: 'user', content: [{ type: 'text', text: 'Weather?' }] },
    { role: 'assistant', content: null, tool_calls: [chatCall('c1', 'weather', '{"city":"Porto"}')] },
    { role: 'tool', tool_call_id: 'c1', content: 'sunny' },
    { role: 'assistant', content: 'It is sunny.' },
  ],
  'legacy function calls': [
    { role: 'assistant', content: null, function_call: { name: 'weather', arguments: '{"city":"Porto"}' } },
    { role: 'function', name: 'weather', content: 'sunny' },
    { role: 'assistant', content: 'It is sunny.' },
  ],
  Responses: [
    { type: 'reasoning', summary: [] },
    { type: 'function_call', id: 'fc', call_id: 'c1', name: 'weather', arguments: '{"city":"Porto"}' },
    { type: 'function_call_output', call_id: 'c1', output: 'sunny' },
    { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'It is sunny.' }] },
  ],
  Messages: [
    {
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: '…' },
        { type: 'text', text: 'Looking.' },
        { type: 'tool_use', id: 'c1', name: 'weather', input: { city: 'Porto' } },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c1', content: [{ type: 'text', text: 'sunny' }] }] },
    {
      role: 'assistant',
      content: [
        { type: 'text', text: 'It is ' },
        { type: 'text', text: 'sunny.' },
      ],
    },
  ],
}

test.each(Object.entries(conversations))('%s gives the output and the trace', (_, messages) => {
  const { output, tool_calls } = readReply({ messages })
  expect([output, tool_calls]).toEqual([
    'It is sunny.',
    [{ name: 'weather', arguments: { city: 'Porto' }, result: 'sunny' }],
  ])
})

test('results reach their calls out of order, and when an id is used again', () => {
  const messages = [
    { role: 'assistant', tool_calls: [chatCall('1', 'a', ''), chatCall('2', 'b', '{broken')] },
    { role: 'tool', tool_call_id: '2', content: 'for b' },
    { role: 'tool', tool_call_id: '1', content: 'for a' },
    { role: 'assistant', tool_calls: [chatCall('1', 'c', '{}')] },
    { role: 'tool', tool_call_id: '1', content: 'Error: only words' },
  ]
  expect(readReply({ messages }).tool_calls).toEqual([
    { name: 'a', arguments: {}, result: 'for a' },
    { name: 'b', arguments: '{broken', result: 'for b' },
    { name: 'c', arguments: {}, result: 'Error: only words' },
  ])
})

test('a call has an error only where the reply says that it failed', () => {
  const messages = [
    { role: 'assistant', content: [{ type: 'tool_use', id: '1', name: 'f', input: {} }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: '1', content: 'denied', is_error: true }] },
  ]
  expect(readReply({ messages }).tool_calls).toEqual([{ name: 'f', arguments: {}, error: 'denied' }])
  expect(readReply({ tool_calls: [{ name: 'f', arguments: {}, error: null }] }).tool_calls).toEqual([
    { name: 'f', arguments: {} },
  ])
})

test('an absent trace stays absent, and an empty one is evidence', () => {
  expect(readReply({ output: 'x', tool_calls: null })).toEqual({ output: 'x' })
  expect(readReply({ output: 'x', tool_calls: [] })).toEqual({ output: 'x', tool_calls: [] })
})

test('a conversation without an answer has no trace, and an answer without calls has an empty one', () => {
  const asked = { role: 'user', content: 'Refund it' }
  expect(readReply({ output: 'x', messages: [asked] }).tool_calls).toBeUndefined()
  expect(readReply({ messages: [asked, { role: 'assistant', content: 'No', toolCalls: null }] }).tool_calls).toEqual([])
})

test.each([
  undefined,
  { messages: 'hello' },
  { messages: [{ author: 'bot', says: 'hi' }] },
  { messages: [{ role: 'assistant', content: [{ type: 'function_invocation', name: 'refund' }] }] },
  { messages: [{ role: 'assistant', content: 'ok', toolInvocations: [{ toolName: 'refund' }] }] },
  { messages: [{ role: 'assistant', content: 'ok', tool_call: { name: 'refund' } }] },
  { messages: [{ role: 'assistant', content: '', additional_kwargs: { tool_calls: [chatCall('1', 'refund', '')] } }] },
  { tool_calls: ['refund'] },
  { tool_calls: [{ name: 'refund', params: '{"customer": "C2"}' }] },
  { tool_calls: [{ name: 'refund', params: { customer: 'C2' } }] },
  { output: 'x', usage: { cost_usd: 'free' } },
])('%j is an error, never an empty trace', (value) => {
  expect(() => readReply(value)).toThrow(ReplyError)
})

test("documents and a provider's usage are read", () => {
  const reply = readReply({
    output: 1,
    context: ['a', { id: 7, text: 'b', score: 1 }],
    usage: { prompt_tokens: 3, completion_tokens: 4 },
  })
  expect(reply.context).toEqual([
    { id: '1', text: 'a' },
    { id: '7', text: 'b', score: 1 },
  ])
  expect(reply.usage).toEqual({ input_tokens: 3, output_tokens: 4 })
})

test('a conversation splits into the exchanges that were answered', () => {
  const more = [
    { role: 'user', content: 'Thanks' },
    { role: 'assistant', content: 'Bye' },
    { role: 'user', content: 'Stop' },
  ]
  const turns = turnsOf([{ role: 'system', content: 'Be brief' }, ...conversations['Chat Completions'], ...more])
  expect(turns.map(({ user, output, tool_calls }) => [user, output, tool_calls?.length])).toEqual([
    ['Weather?', 'It is sunny.', 1],
    ['Thanks', 'Bye', 0],
  ])
})

test("a tool's result without its call is a trace that is missing, not an empty one", () => {
  const messages = [
    { role: 'user', content: 'Refund me.' },
    { role: 'tool', tool_call_id: 'a', content: 'refunded' },
    { role: 'assistant', content: 'Done.' },
  ]
  const { output, tool_calls } = readReply({ messages })
  expect([output, tool_calls]).toEqual(['Done.', undefined])
})
