import { describe, expect, test } from 'vitest'
import { ReplyError } from '../message.ts'
import { readReply } from '../read-reply.ts'

const ARGS = { city: 'Porto' }
const ASKED = { name: 'weather', arguments: ARGS }
const chatCall = { id: 'c1', type: 'function', function: { name: 'weather', arguments: JSON.stringify(ARGS) } }
const completion = (message: object, finish = 'stop') => ({
  object: 'chat.completion',
  model: 'm',
  choices: [{ finish_reason: finish, message: { role: 'assistant', refusal: null, ...message } }],
  usage: { prompt_tokens: 10, completion_tokens: 2 },
})
const response = (more: object) => ({ object: 'response', model: 'm', status: 'completed', ...more })
const langChain = (type: string, more: object) => ({
  type,
  content: '',
  additional_kwargs: {},
  response_metadata: {},
  ...more,
})
const ai = (more: object) =>
  langChain('ai', {
    response_metadata: { model_name: 'm', finish_reason: 'stop' },
    usage_metadata: { input_tokens: 10, output_tokens: 2 },
    tool_calls: [],
    ...more,
  })
const said = (...parts: object[]) => ({
  kind: 'response',
  model_name: 'm',
  usage: { input_tokens: 10, output_tokens: 2 },
  parts,
})
const step = (...content: object[]) => ({ content, finishReason: 'stop', response: { modelId: 'm' } })

describe('one response', () => {
  test.each(
    Object.entries({
      ChatCompletion: completion({ content: 'Looking.', tool_calls: [chatCall] }),
      Response: response({
        output: [
          { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Looking.' }] },
          { type: 'function_call', call_id: 'c1', ...chatCall.function },
        ],
        usage: { input_tokens: 10, output_tokens: 2 },
      }),
      Message: {
        type: 'message',
        role: 'assistant',
        model: 'm',
        content: [
          { type: 'text', text: 'Looking.' },
          { type: 'tool_use', id: 'c1', name: 'weather', input: ARGS },
        ],
        usage: { input_tokens: 4, cache_read_input_tokens: 6, output_tokens: 2 },
      },
      AIMessage: ai({ content: 'Looking.', tool_calls: [{ id: 'c1', name: 'weather', args: ARGS }] }),
    }),
  )('%s', (_, value) => {
    const { output, tool_calls, usage, fingerprint } = readReply(value)
    expect({ output, tool_calls, usage, fingerprint }).toEqual({
      output: 'Looking.',
      tool_calls: [ASKED],
      usage: expect.objectContaining({ input_tokens: 10, output_tokens: 2 }),
      fingerprint: { model: 'm' },
    })
  })

  test('without a call it is no trace, unless it stands in a list', () => {
    const last = completion({ content: 'Sunny.' })
    expect([last, [last]].map((value) => readReply(value).tool_calls)).toEqual([undefined, []])
  })

  test('cut off while it reasoned, it says nothing', () => {
    const cut = {
      status: 'incomplete',
      incomplete_details: { reason: 'max_output_tokens' },
      output: [{ type: 'reasoning' }],
    }
    expect(readReply(response(cut))).toMatchObject({ output: '', finish_reasons: ['max_output_tokens'] })
  })

  test("a provider's own tool is a call, in LangChain too", () => {
    const content = [
      { type: 'server_tool_use', id: 's1', name: 'web_search', input: { query: 'Porto' } },
      { type: 'web_search_tool_result', tool_use_id: 's1', content: [] },
      { type: 'tool_use', id: 'c1', name: 'weather', input: {} },
    ]
    const invalid = [{ id: 'c1', name: 'weather', args: '{"ci', error: 'Not JSON' }]
    expect(readReply(ai({ content, invalid_tool_calls: invalid })).tool_calls).toEqual([
      { name: 'web_search', arguments: { query: 'Porto' }, result: [] },
      { name: 'weather', arguments: '{"ci' },
    ])
  })
})

describe('a tool loop whose call failed', () => {
  const loops = {
    'a list of responses': [
      completion({ tool_calls: [chatCall] }),
      { role: 'tool', tool_call_id: 'c1', content: 'Down', is_error: true },
      completion({ content: 'Sorry.' }),
    ],
    LangGraph: {
      messages: [
        ['user', 'Weather?'],
        ai({ tool_calls: [{ id: 'c1', name: 'weather', args: ARGS }] }),
        langChain('tool', { tool_call_id: 'c1', content: 'Down', status: 'error' }),
        ai({ content: [{ type: 'text', text: 'Sorry.' }] }),
      ],
      remaining_steps: 3,
    },
    'Pydantic AI': [
      { kind: 'request', parts: [{ part_kind: 'user-prompt', content: ['Weather?', { kind: 'image-url' }] }] },
      said({ part_kind: 'tool-call', tool_call_id: 'c1', tool_name: 'weather', args: JSON.stringify(ARGS) }),
      {
        kind: 'request',
        parts: [{ part_kind: 'retry-prompt', tool_call_id: 'c1', tool_name: 'weather', content: 'Down' }],
      },
      said({ part_kind: 'thinking', content: 'Hm' }, { part_kind: 'text', content: 'Sorry.' }),
    ],
    'the AI SDK': {
      steps: [
        step(
          { type: 'tool-call', toolCallId: 'c1', toolName: 'weather', input: ARGS },
          { type: 'tool-error', toolCallId: 'c1', toolName: 'weather', error: { name: 'Error', message: 'Down' } },
        ),
        step({ type: 'source', url: 'https://example.com' }, { type: 'text', text: 'Sorry.' }),
      ],
      totalUsage: { inputTokens: 20, outputTokens: 4 },
    },
  }

  test.each(Object.entries(loops))('%s, alone or as the messages of a reply', (_, loop) => {
    for (const value of [loop, { messages: loop, state: 1 }]) {
      const { output, tool_calls, usage } = readReply(value)
      expect({ output, tool_calls, usage }).toEqual({
        output: 'Sorry.',
        tool_calls: [{ ...ASKED, error: 'Down' }],
        usage: { input_tokens: 20, output_tokens: 4 },
      })
    }
  })

  test.each(Object.entries(loops))('%s reads the same from a line of runs.jsonl', (_, loop) => {
    const line = JSON.parse(JSON.stringify(readReply(loop)))
    expect(JSON.parse(JSON.stringify(readReply(line)))).toEqual(line)
  })
})

test("a graph's structured response is the output, and its text of documents the context", () => {
  const state = { messages: [ai({ content: 'Done' })], structured_response: { euros: 52 }, context: 'Fees.' }
  expect(readReply(state)).toMatchObject({ output: { euros: 52 }, context: [{ id: '1', text: 'Fees.' }] })
})

test('tokens are unknown if one call of the model does not tell them', () => {
  expect(readReply([{ role: 'assistant', content: 'Hm' }, completion({ content: 'Hi' })]).usage).toBeUndefined()
})

test.each([
  [{ steps: ['Boil', 'Stir'], usage: { spoons: 2 }, text: 'Soup' }],
  [{ choices: [{ message: 'Yes' }, { message: 'No' }], model: 'Golf' }],
  [{ type: 'message', role: 'admin', content: 'Hi', model: 'Golf' }],
  [{ object: 'response', status: 'failed' }],
  [{ kind: 'request', parts: [] }],
  [{ kind: 'request', parts: [{ name: 'wheel' }] }],
  [{ type: 'ai', content: 'A topic' }],
  [{ role: 'assistant', content: 'A job title' }],
  [[{ role: 'user', content: 'A line of dialogue' }]],
  [[{ type: 'phone_call', name: 'Bank' }]],
  [[]],
])("%j is an application's own output", (output) => {
  expect(readReply(output)).toEqual({ output })
})

test('what stands under `output` is never read as a result', () => {
  const output = completion({ content: 'Hi' })
  expect(readReply({ output })).toEqual({ output })
})

test.each([
  [{ object: 'chat.completion', model: 'm', choices: [] }],
  [response({ status: 'failed', error: { message: 'Overloaded' }, output: [] })],
  [response({ status: 'queued', output: [] })],
  [response({ output: [{ type: 'teleport', name: 'refund' }] })],
  [[completion({ content: 'Hi' }), { says: 'refund' }]],
  [[said({ part_kind: 'action', name: 'refund' })]],
  [[{ object: 'chat.completion.chunk', choices: [{ delta: { content: 'Cut o' } }] }]],
  [{ steps: [step({ type: 'tool-invocation', toolName: 'refund' })], totalUsage: {} }],
  [{ steps: [{ finishReason: 'stop', response: {}, toolCalls: [{ toolName: 'refund' }] }], usage: {} }],
  [{ messages: { history: [] } }],
])('%j is an error, never an empty trace', (value) => {
  expect(() => readReply(value)).toThrow(ReplyError)
})
