import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, jsonLines } from '#testing/files'
import { invariant, project, violationsOf } from '#testing/project'
import { importTraces } from './import.ts'

async function imported(content: unknown) {
  const runs = []
  for await (const run of importTraces(path.join(folder({ 'traces.json': content }), 'traces.json'))) runs.push(run)
  return runs
}

const START_MS = 1_800_000_000_000
const span = (
  id: string,
  parent: string | undefined,
  from: number,
  to: number,
  attributes: object,
  error?: string,
) => ({ id, parent, from: START_MS + from, to: START_MS + to, attributes, error })
type Draft = ReturnType<typeof span>

const asked = { role: 'user', parts: [{ type: 'text', content: 'Where is order 7?' }] }
const call = (id: string) => ({
  role: 'assistant',
  parts: [{ type: 'tool_call', id, name: 'track', arguments: { order: 7 } }],
})
const chat = (input: object[], output: object) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.response.model': 'm-1',
  'gen_ai.usage.input_tokens': 10,
  'gen_ai.usage.output_tokens': 2,
  'gen_ai.input.messages': JSON.stringify(input),
  'gen_ai.output.messages': JSON.stringify([output]),
})

/** The first model call is recorded twice, and the second prompt repeats its tool call under another id. */
const genAi = [
  span('outer', undefined, 0, 100, chat([asked], call('call_1'))),
  span('inner', 'outer', 1, 99, chat([asked], call('call_1'))),
  span('tool', undefined, 100, 125, {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': 'track',
    'gen_ai.tool.call.result': 'in Lyon',
  }),
  span('http', 'tool', 101, 120, { 'http.method': 'GET' }),
  span(
    'last',
    undefined,
    130,
    200,
    chat([asked, call('fc_1')], { role: 'assistant', parts: [{ type: 'text', content: 'In Lyon.' }] }),
  ),
]

const otlpSpans = (drafts: Draft[]) =>
  drafts.map(({ id, parent, from, to, attributes }) => ({
    traceId: 't',
    spanId: id,
    parentSpanId: parent,
    startTimeUnixNano: `${from}000000`,
    endTimeUnixNano: `${to}000000`,
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: typeof value === 'number' ? { intValue: String(value) } : { stringValue: value },
    })),
  }))

const flat = (drafts: Draft[]) =>
  drafts.map(({ id, parent, from, to, attributes, error }) => ({
    context: { trace_id: 't', span_id: id },
    parent_id: parent,
    start_time: new Date(from).toISOString(),
    end_time: new Date(to).toISOString(),
    status: { status_code: error ? 'ERROR' : 'OK', description: error },
    attributes,
  }))

const jaegerSpans = (drafts: Draft[]) =>
  drafts.map(({ id, parent, from, to, attributes }) => ({
    traceID: 't',
    spanID: id,
    references: parent ? [{ spanID: parent }] : [],
    startTime: from * 1000,
    duration: (to - from) * 1000,
    tags: Object.entries(attributes).map(([key, value]) => ({ key, value })),
  }))

test.each([
  ['OTLP', { resourceSpans: [{ scopeSpans: [{ spans: otlpSpans(genAi) }] }] }],
  [
    'OTLP, a batch a line',
    jsonLines(otlpSpans(genAi).map((one) => ({ resourceSpans: [{ scopeSpans: [{ spans: [one] }] }] }))),
  ],
  ['Tempo', { batches: [{ instrumentationLibrarySpans: [{ spans: otlpSpans(genAi) }] }] }],
  ['Jaeger', { data: [{ spans: jaegerSpans(genAi) }] }],
  ['a flat list', flat(genAi.toReversed())],
])('%s gives one run, with each call and token counted once', async (_, content) => {
  expect(await imported(content)).toEqual([
    {
      case_id: 't',
      input: 'Where is order 7?',
      output: 'In Lyon.',
      tool_calls: [{ name: 'track', arguments: { order: 7 }, result: 'in Lyon', latency_ms: 25 }],
      usage: { input_tokens: 20, output_tokens: 4 },
      fingerprint: { model: 'm-1' },
      latency_ms: 200,
    },
  ])
})

test('OpenInference: documents keep their rank and score, and a call that is made twice stays twice', async () => {
  const refund = { 'openinference.span.kind': 'TOOL', 'tool.name': 'refund', 'input.value': '{"order":7}' }
  const documents = {
    'retrieval.documents.1.document.content': 'B',
    'retrieval.documents.0.document.id': 'a',
    'retrieval.documents.0.document.content': 'A',
    'retrieval.documents.0.document.score': 0.9,
  }
  const [run] = await imported(
    flat([
      span('root', undefined, 0, 50, {
        'openinference.span.kind': 'AGENT',
        'input.value': 'Refund 7',
        'output.value': 'Done.',
      }),
      span('search', 'root', 1, 2, { 'openinference.span.kind': 'RETRIEVER', ...documents }),
      span('first', 'root', 10, 20, refund, 'timed out'),
      span('second', 'root', 30, 40, { ...refund, 'output.value': 'ok' }),
    ]),
  )
  expect(run).toMatchObject({
    input: 'Refund 7',
    output: 'Done.',
    tool_calls: [{ error: 'timed out' }, { result: 'ok' }],
  })
  expect(run!.context).toEqual([
    { id: 'a', text: 'A', rank: 1, score: 0.9 },
    { id: '2', text: 'B', rank: 2 },
  ])
})

test("the AI SDK's spans give its calls", async () => {
  const [run] = await imported(
    flat([
      span('root', undefined, 0, 50, {
        'ai.operationId': 'ai.generateText',
        'ai.prompt': '{"prompt":"Hi"}',
        'ai.response.text': 'Hello',
      }),
      span('model', 'root', 1, 9, {
        'ai.operationId': 'ai.generateText.doGenerate',
        'ai.response.toolCalls': '[{"toolCallId":"1","toolName":"f","input":"{\\"x\\":1}"}]',
      }),
      span('tool', 'root', 10, 20, {
        'ai.operationId': 'ai.toolCall',
        'ai.toolCall.id': '1',
        'ai.toolCall.name': 'f',
        'ai.toolCall.result': '2',
      }),
    ]),
  )
  expect(run).toMatchObject({
    input: 'Hi',
    output: 'Hello',
    tool_calls: [{ name: 'f', arguments: { x: 1 }, result: '2' }],
  })
})

test('spans without content say what they lack, and give no empty trace', async () => {
  const [run] = await imported(flat([span('a', undefined, 0, 1, { 'gen_ai.operation.name': 'chat' })]))
  expect([run!.tool_calls, run!.lacks]).toEqual([undefined, ['the input', 'the output', 'the tool calls']])
})

const answered = span('last', undefined, 5, 9, chat([asked], { role: 'assistant', content: 'In Lyon.' }))
const hidden = { 'openinference.span.kind': 'LLM', 'input.value': '__REDACTED__', 'output.value': '__REDACTED__' }

test.each([
  ['hidden', hidden],
  ['cut off', { ...chat([asked], {}), 'gen_ai.output.messages': JSON.stringify([call('1')]).slice(0, 60) }],
  ['not understood', chat([asked], { role: 'assistant', parts: [{ type: 'server_call', name: 'track' }] })],
])('an answer that is %s may have made a call, so the trace is not empty', async (_, attributes) => {
  const [run] = await imported(flat([span('first', undefined, 0, 1, attributes), answered]))
  expect([run!.output, run!.tool_calls, run!.lacks]).toEqual(['In Lyon.', undefined, ['the tool calls']])
})

test('a call of the model that failed hides nothing', async () => {
  const [run] = await imported(flat([span('first', undefined, 0, 1, hidden, '429'), answered]))
  expect([run!.tool_calls, run!.lacks]).toEqual([[], undefined])
})

const conversation = [
  { role: 'user', content: 'Refund it' },
  { role: 'assistant', content: [{ type: 'tool_use', id: '1', name: 'refund', input: { order: 7 } }] },
  { role: 'assistant', content: 'Done' },
]

test.each([
  ['a list of messages', conversation, 1],
  ['a message a line', jsonLines(conversation), 1],
  ['a conversation a line', jsonLines([conversation, conversation]), 2],
  ['records', [{ messages: conversation }, { system: 'Be kind', messages: conversation }], 2],
  [
    'a logged call',
    { request: { messages: conversation.slice(0, 2) }, response: { choices: [{ message: conversation[2] }] } },
    1,
  ],
])('conversations: %s', async (_, content, count) => {
  const run = { input: 'Refund it', output: 'Done', tool_calls: [{ name: 'refund', arguments: { order: 7 } }] }
  expect(await imported(content)).toMatchObject(Array(count).fill(run))
})

test.each([
  [jsonLines([{ messages: conversation }, { rows: 3 }]), /traces\.json:2:1 This is neither/],
  [flat([span('a', undefined, 0, 1, { 'http.method': 'GET' })]), /No span in this file/],
  [[], /holds no trace/],
])('what holds no trace is refused', async (content, message) => {
  await expect(imported(content)).rejects.toThrow(message)
})

test('an imported file can be gated, and holds no secret', async () => {
  const example = project({ 'log.json': [...conversation, { role: 'assistant', content: 'Used the key 0123456789' }] })
  const job = await example.passband(['import', 'log.json', '--case', 'a'], { SHOP_KEY: '0123456789' })
  expect(job.read('imported.jsonl')).toContain('Used the key ***')
  const forbidden_properties = [invariant('refunds', 'tool_called', { tool: 'refund' })]
  example.write({
    'passband.yml': {
      target: { recorded: path.join(job.out, 'imported.jsonl') },
      cases: [{ id: 'a', input: 1 }],
      forbidden_properties,
    },
  })
  expect(violationsOf((await example.passband(['run'])).result)).toEqual(['a:refunds'])
})
