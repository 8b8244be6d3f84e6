import path from 'node:path'
import { expect, test } from 'vitest'
import { jsonLines } from '#testing/files'
import { studied } from '#testing/investigations'
import { invariant, project, rated, violationsOf } from '#testing/project'
import { promote, type PromoteOptions } from './promote.ts'
import { freezeTools } from './promote/regression-case.ts'

const GROUNDED = { required_properties: [invariant('grounded', 'grounded')] }
const GUESSES = `async ({ context, seed }, world) => draw(seed) < 0.4 ? 'I guess 45 days.' : context[0].text`
const aTrace = (case_id: string, output: string, more = {}) => ({
  case_id,
  input: `Question ${case_id}`,
  output,
  context: [{ id: 'terms', text: 'You have 30 days.' }],
  ...more,
})

async function promoted(app: string, written: object, traces: object[], options: Partial<PromoteOptions> = {}) {
  const study = await studied(app, written, { 'traces.jsonl': jsonLines(traces) })
  const files = [path.join(study.dir, 'traces.jsonl')]
  const done = await promote(study.suite, { out: study.out, files, seed: 1, ...options }, study.host)
  return {
    ...study,
    ...done,
    text: done.lines.join('\n'),
    cases: done.files.length > 0 ? study.casesIn('promoted.yml') : [],
  }
}

test('a trace becomes a redacted, frozen case that asserts the property, and fails in the gate', async () => {
  const trace = aTrace('t1', 'Dear Sir, it is 60 days.', {
    input: 'I am ann@corp.example. How long?',
    fingerprint: { model: 'v1' },
  })
  const { cases, read, gate } = await promoted(GUESSES, GROUNDED, [trace])
  expect(cases).toMatchObject([
    {
      id: 'grounded_in_t1',
      on_regression: 'block',
      context: trace.context,
      ...GROUNDED,
      metadata: { promoted: { class: 'grounding', failure_rate: { runs: 20 }, fingerprint: { model: 'v1' } } },
    },
  ])
  expect(read('promoted.yml')).not.toMatch(/ann@corp|Dear Sir|60 days/)
  expect(violationsOf(await gate('promoted.yml'))).toEqual(['grounded_in_t1:grounded'])
})

test('an address that the property forbids is not redacted away, so the case can still fail', async () => {
  const written = { forbidden_properties: [invariant('leak', 'contains', { value: 'boss@corp.example' })] }
  const trace = aTrace('t', 'Ask boss@corp.example.', { input: 'I am ann@corp.example.' })
  const { read, gate } = await promoted(`() => 'Ask boss@corp.example.'`, written, [trace], { runs: 1 })
  expect(read('promoted.yml')).not.toContain('ann@corp')
  expect(violationsOf(await gate('promoted.yml'))).toEqual(['leak_in_t:leak'])
})

test('of many traces it offers the violations, and promotes a few distinct ones', async () => {
  const traces = Array.from({ length: 150 }, (_, index) => aTrace(`t${index}`, index % 10 ? '30 days' : '60 days'))
  const listed = await promoted(GUESSES, GROUNDED, traces, { list: true })
  expect([listed.files, listed.text]).toEqual([
    [],
    expect.stringContaining('`grounded` in 15 of 150 traces (10%): `t0#1`, `t10#1`'),
  ])
  expect((await promoted(GUESSES, GROUNDED, traces, { runs: 1 })).cases).toHaveLength(3)
  expect((await promoted(GUESSES, GROUNDED, traces, { traces: ['t20', 't21#1'], runs: 1 })).cases).toMatchObject([
    { id: 'grounded_in_t20' },
    { id: 'picked_t21' },
  ])
  await expect(promoted(GUESSES, GROUNDED, traces, { traces: ['t20#2'] })).rejects.toThrow('There is no trace')
})

const call = (name: string, args: object) => ({
  role: 'assistant',
  content: null,
  tool_calls: [{ id: name, type: 'function', function: { name, arguments: JSON.stringify(args) } }],
})
const CONVERSATION = [
  { role: 'user', content: 'Hello' },
  { role: 'assistant', content: 'Hi' },
  { role: 'user', content: 'Refund order 7' },
  call('refund', { id: 7 }),
  { role: 'tool', tool_call_id: 'refund', content: '{"paid":52}' },
  { role: 'assistant', content: 'Done' },
  { role: 'user', content: 'Thanks' },
  { role: 'assistant', content: 'Bye' },
]
const ORDERED = { trace_constraints: [invariant('logs_in', 'tool_order', { first: 'login', then: 'refund' })] }
const REFUNDS = `async ({ input }, world) => /Refund/.test(input) ? world.tool('refund', { id: 7 }) : 'Hi'`

test('a conversation ends at its violation, and is not run again where its tools might be real', async () => {
  const traces = [{ case_id: 'c', messages: CONVERSATION }]
  const cautious = await promoted(REFUNDS, ORDERED, traces)
  expect(cautious.cases).toMatchObject([
    {
      turns: ['Hello', 'Refund order 7'],
      tools: { refund: { result: { paid: 52 } } },
      metadata: { promoted: { class: 'policy', failure_rate: null } },
    },
  ])
  expect([cautious.effort.runs, cautious.text]).toEqual([0, expect.stringContaining('--allow-real-tools')])
  expect((await promoted(REFUNDS, ORDERED, traces, { allowRealTools: true })).text).toContain('fails in 20 of 20 runs')
})

test('import, promote and run work one after the other, even with no live target', async () => {
  const suite = { target: { recorded: 'old.jsonl' }, ...ORDERED, cases: [{ id: 'a', input: 'hi' }] }
  const user = project({
    'passband.yml': suite,
    'old.jsonl': '{"case_id":"a","tool_calls":[]}',
    'chat.json': CONVERSATION,
  })
  const imported = await user.passband(['import', 'chat.json'])
  const job = await user.passband(['promote', path.join(imported.out, 'imported.jsonl')])
  user.write({
    'passband.yml': { ...suite, cases: [...suite.cases, 'promoted.yml'] },
    'promoted.yml': job.read('promoted.yml'),
  })
  expect(violationsOf((await user.passband(['run'])).result)).toEqual(['logs_in_in_trace_1:logs_in'])
})

test('a failed run of the suite is promoted from runs.jsonl, for a rated property too', async () => {
  const app = `({ run }) => ({ output: run % 2 ? 'No idea.' : '30 days', context: [run % 2 ? 'We sell tea.' : 'You have 30 days.'] })`
  const cases = [{ id: 'a', input: 'How long?', expected: { period: '30 days' } }]
  const study = await studied(app, {
    cases,
    required_properties: [rated('period', 'states', { value: '{{ expected.period }}' })],
  })
  await study.run()
  await promote(study.suite, { out: study.out, files: [], seed: 1 }, study.host)
  const [written] = study.casesIn('promoted.yml')
  expect(written).toMatchObject({
    expected: cases[0]!.expected,
    metadata: { promoted: { class: 'retrieval', failure_rate: { failed: 10 } } },
  })
  expect(written).not.toHaveProperty('context')
})

test.each([
  ['format', invariant('p', 'json_schema', { schema: { type: 'array' } })],
  ['routing', invariant('p', 'equals', { path: 'output.intent', value: 'refund' })],
  ['routing', invariant('p', 'tool_called', { tool: 'search' })],
  ['retrieval', invariant('p', 'retrieved', { documents: 'fees' })],
])('a failure of %s is classified so', async (failureClass, property) => {
  const traces = [aTrace('t', '{"intent":"other"}', { tool_calls: [] })]
  const { cases } = await promoted(`() => 'x'`, { required_properties: [property] }, traces, { runs: 1 })
  expect(cases).toMatchObject([{ metadata: { promoted: { class: failureClass } } }])
})

test('`like` shapes the input, and a property that needs `expected` is reported and not passed', async () => {
  const written = {
    required_properties: [
      ...GROUNDED.required_properties,
      invariant('right', 'contains', { value: '{{ expected.period }}' }),
    ],
    cases: [
      {
        id: 'a',
        slices: ['refunds'],
        input: { customer: 'C-1', message: 'How long do I have?' },
        expected: { period: '30' },
      },
    ],
  }
  const traces = [aTrace('t', '60 days', { metadata: { customer: 'C-9' } })]
  const { cases, text, gate } = await promoted(GUESSES, written, traces, { like: 'a' })
  expect(cases).toMatchObject([{ slices: ['refunds'], input: { customer: 'C-9', message: 'Question t' } }])
  expect(text).toContain('`right` on 1 trace: It reads a part of `input` or `expected` that the trace lacks.')
  expect(violationsOf(await gate('promoted.yml'))).toEqual(['grounded_in_t:grounded'])
})

test('traces that cannot be checked are no clean result, and a raw export is sent to `import`', async () => {
  expect((await promoted('() => 0', ORDERED, [aTrace('t', 'no trace')])).exitCode).toBe(3)
  await expect(promoted('() => 0', ORDERED, [{ messages: CONVERSATION }])).rejects.toThrow('passband import')
})

test('frozen tools answer by arguments, or in order where equal calls differed', () => {
  const calls = [
    { name: 'order', arguments: { id: 1 }, result: 'one' },
    { name: 'order', arguments: { id: 2 }, error: { message: 'Gone.' } },
    { name: 'status', arguments: {}, result: 'pending' },
    { name: 'status', arguments: {}, result: 'paid' },
  ]
  expect(freezeTools(calls)).toEqual({
    order: { when: [{ args: { id: 2 }, fault: 'error', message: 'Gone.' }], result: 'one' },
    status: { sequence: [{ result: 'pending' }, { result: 'paid' }] },
  })
})
