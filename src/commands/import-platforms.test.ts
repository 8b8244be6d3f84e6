import { expect, test } from 'vitest'
import { jsonLines } from '#testing/files'
import { invariant, project } from '#testing/project'

async function imported(content: unknown, ...flags: string[]) {
  const job = await project({ 'export.json': content }).passband(['import', 'export.json', ...flags])
  expect(job.code, job.log).toBe(0)
  return JSON.parse(job.read('imported.jsonl').split('\n')[0]!)
}
const at = (second: number) => `2026-01-01T00:00:0${second}Z`
const RUN = {
  input: 'Rain?',
  output: 'Yes.',
  tool_calls: [{ name: 'forecast', arguments: { town: 'Bergen' }, result: 'Wet' }],
}
const asks = {
  role: 'assistant',
  content: '',
  tool_calls: [{ id: 'c', function: { name: 'forecast', arguments: '{"town":"Bergen"}' } }],
}

test("Langfuse's export gives the reply of the trace, and not that of a step in it", async () => {
  const step = (id: number, type: string, name: string, input: unknown, output: unknown) => ({
    id: `${id}`,
    traceId: 't',
    parentObservationId: id > 1 ? '1' : null,
    type,
    name,
    startTime: at(id),
    endTime: at(id === 1 ? 9 : id + 1),
    input: JSON.stringify(input),
    output: JSON.stringify(JSON.stringify(output)),
    usageDetails: { input: 10, output: 2 },
  })
  const observations = [
    step(1, 'SPAN', 'chain', { input: 'Rain?' }, { input: 'Rain?', answer: 'Yes.' }),
    step(2, 'GENERATION', 'chat', [{ role: 'user', content: 'Rain?' }], asks),
    step(3, 'TOOL', 'forecast', { town: 'Bergen' }, 'Wet'),
    step(4, 'SPAN', 'router', {}, 'end'),
  ]
  expect(await imported({ trace: { id: 't' }, observations })).toMatchObject({ ...RUN, usage: { input_tokens: 10 } })
})

test("LangSmith's runs are joined by their trace", async () => {
  const run = (id: number, run_type: string, name: string, inputs: object, outputs: object) => ({
    id: `${id}`,
    trace_id: '1',
    parent_run_id: id > 1 ? '1' : null,
    run_type,
    name,
    start_time: at(id),
    end_time: at(id === 1 ? 9 : id + 1),
    inputs,
    outputs,
  })
  const message = (kind: string, kwargs: object) => ({ lc: 1, type: 'constructor', id: ['langchain', kind], kwargs })
  const calls = message('AIMessage', {
    content: '',
    tool_calls: [{ id: 'c', name: 'forecast', args: { town: 'Bergen' } }],
  })
  const runs = [
    run(
      2,
      'llm',
      'ChatOpenAI',
      { messages: [[message('HumanMessage', { content: 'Rain?' })]] },
      { generations: [[{ text: '', message: calls }]] },
    ),
    run(3, 'tool', 'forecast', { input: "{'town': 'Bergen'}" }, { output: 'Wet' }),
    run(4, 'retriever', 'notes', { query: 'Rain?' }, { documents: [{ page_content: 'It rains.' }] }),
    run(1, 'chain', 'agent', { input: 'Rain?' }, { output: 'Yes.' }),
  ]
  expect(await imported(jsonLines(runs))).toMatchObject({ ...RUN, context: [{ text: 'It rains.' }] })
})

const IDS = { traceId: 'a1', spanId: 'b2' }
const span = (attributes: object) => ({ ...IDS, name: 'step', startTime: 1, endTime: 2, attributes })

test('content in log records joins its span', async () => {
  const record = (eventName: string, fields: object) => ({
    ...IDS,
    eventName,
    body: { stringValue: JSON.stringify(fields) },
  })
  const logRecords = [
    record('gen_ai.user.message', { content: 'Rain?' }),
    record('gen_ai.choice', { message: { content: 'Yes.' } }),
  ]
  const lines = [{ resourceLogs: [{ scopeLogs: [{ logRecords }] }] }, span({ 'gen_ai.operation.name': 'chat' })]
  expect(await imported(jsonLines(lines))).toMatchObject({ input: 'Rain?', output: 'Yes.' })
})

test('arguments that were not captured pass no check on them', async () => {
  const run = await imported(span({ 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'refund' }))
  const trace_constraints = [
    invariant('own', 'tool_args', { args: { user: 7 } }),
    invariant('small', 'expr', { expr: 'tool_calls.all(c, !has(c.arguments.sum))' }),
    invariant('used', 'tool_called', { tool: 'refund' }),
  ]
  const suite = { target: { recorded: 'runs.jsonl' }, cases: [{ id: 'a1', input: 'q' }], trace_constraints }
  const job = await project({ 'passband.yml': suite, 'runs.jsonl': jsonLines([{ ...run, output: '' }]) }).passband([
    'run',
  ])
  expect(job.runs()[0].outcomes).toMatchObject({
    own: { status: 'error' },
    small: { status: 'error' },
    used: { status: 'pass' },
  })
})

test('personal data gets stand-ins, unless it is to be kept', async () => {
  const trace = { input: 'Hi', output: 'Write to ada@corp.org' }
  expect((await imported(trace)).output).not.toContain('ada@corp.org')
  expect((await imported(trace, '--no-redact')).output).toContain('ada@corp.org')
})

test.each([
  ['a CSV', 'id,input,output\n1,a,b\n'],
  ['a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\noid sha256:00\n'],
  ['OTLP in protobuf', Buffer.from('\n\x9a\x03\n\x1c\n\x1a\n\x0cservice.name\x12\n', 'latin1')],
])('%s is named for what it is', async (kind, content) => {
  expect((await project({ 'export.json': content }).passband(['import', 'export.json'])).log).toContain(kind)
})
