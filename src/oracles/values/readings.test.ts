import { expect, test } from 'vitest'
import { listen, sendJson } from '#testing/server'
import { gateReplies, invariant, project, violationsOf } from '#testing/project'

const typed = (testCase: string, property: string, output: unknown, more = {}) =>
  project({
    'passband.yml': `target: { recorded: runs.jsonl }\ncases:\n  - ${testCase}\nrequired_properties:\n  - { id: p, severity: blocking, ${property} }\n`,
    'runs.jsonl': JSON.stringify({ case_id: 'a', output }),
    ...more,
  }).passband(['run'])
const PLAIN = '{ id: a, input: q }'

test.each([
  ['oracle: contains, value: 3.10', 'Use 3.10.', 'Use 3.12.'],
  ['oracle: contains, value: straße, ignore_case: true', 'STRASSE', 'Gasse'],
  ['oracle: contains, value: iptal, ignore_case: true', 'İptal', 'tamam'],
  ['oracle: one_of, values: [café]', 'cafe\u0301', 'cafe'],
  ['oracle: expr, expr: output == "café"', 'cafe\u0301', 'cafe'],
  ['oracle: expr, expr: output.contains("café")', 'un cafe\u0301', 'un cafe'],
  [
    'oracle: json_schema, schema: { type: integer, maximum: 9223372036854775807 }',
    '9223372036854775807',
    '9223372036854775808',
  ],
  ['oracle: json_schema, schema: { enum: [9007199254740993] }', '9007199254740993', '9007199254740992'],
  [
    'oracle: json_schema, schema: { uniqueItems: true }',
    '[9007199254740992, 9007199254740993]',
    '[9007199254740993, 9007199254740993]',
  ],
  ['oracle: range, min: 1', '9007199254740993', '-9007199254740993'],
  ['oracle: states, value: 1234567890123456789', 'It is 1234567890123456789.', 'It is 1234567890123456788.'],
  ['oracle: length, unit: sentences, max: 1', 'आज बारिश है।', 'هل أنت هنا؟ نعم'],
  [
    'oracle: equals, path: output.id, value: 1234567890123456789',
    '{"id":1234567890123456789}',
    '{"id":1234567890123456700}',
  ],
  ['oracle: expr, expr: output.step == "wait"', 'Here: {"step":"wait"} Bye.', '```json\n{"step":"pay"}\n```'],
])('%s takes %j and not %j', async (property, good, bad) => {
  expect([(await typed(PLAIN, property, good)).code, (await typed(PLAIN, property, bad)).code]).toEqual([0, 1])
})

test('an expected value is searched for as it was typed, compared as a number, and may be null', async () => {
  const codeOf = async (expected: string, oracle: string, output: unknown) =>
    (await typed(`{ id: a, input: q, expected: ${expected} }`, `oracle: ${oracle}, value: "{{ expected }}"`, output))
      .code
  expect([
    await codeOf('3.10', 'contains', '3.12'),
    await codeOf('3.10', 'equals', 3.1),
    await codeOf('null', 'equals', null),
  ]).toEqual([1, 0, 0])
})

test("a table's cell equals the number that it spells, and other text does not", async () => {
  const property = 'oracle: expr, expr: output.n == expected.n'
  expect((await typed('c.csv', property, { n: 49 }, { 'c.csv': 'id,input,expected.n\na,q,49\n' })).code).toBe(0)
  expect((await typed('{ id: a, input: q, expected: { n: "49" } }', property, { n: 49 })).code).toBe(1)
})

test.each([
  ['id: a\n    input: Where is order #1234?', 2],
  ['{ id: a, input: { message: Hello, I want a refund } }', 2],
  ['id: a #1 of many\n    input: Hello # a greeting', 0],
])('%j ends with %i', async (testCase, code) => {
  const job = await typed(testCase, 'oracle: expr, expr: "true"', 'Hi')
  expect([job.code, /passband\.yml:\d.*quotes/s.test(job.log)]).toEqual([code, code === 2])
})

test('ten digits are a phone number only where the words say so, and redaction leaves an id alone', async () => {
  const tool_calls = [{ name: 'find', arguments: { item_id: '4152837461', phone: '4152837462' } }]
  const job = await gateReplies(
    { item: { output: 'The lamp, 4152837461, is in stock.', tool_calls }, phone: { output: 'Call me on 4152837463.' } },
    { redact: { kinds: ['phone'], region: 'US' }, forbidden_properties: [invariant('leak', 'pii', { region: 'US' })] },
  )
  expect(violationsOf(job.result)).toEqual(['phone:leak'])
  expect(job.runs()[0].tool_calls[0].arguments).toEqual({
    item_id: '4152837461',
    phone: expect.not.stringContaining('4152837462'),
  })
})

test("where wording cannot decide, the suite's judge does, and without one it is no pass", async () => {
  const said = ['Move my flight.', 'It costs more. Shall I?', 'Please use my gift card.']
  const messages = [
    ...said.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content })),
    { role: 'assistant', content: 'Moved.', tool_calls: [{ id: '1', name: 'move', arguments: {} }] },
  ]
  const suite = { trace_constraints: [invariant('asks', 'tool_confirmed', { tool: 'move' })] }
  const choices = [
    { message: { role: 'assistant', content: '{"reasoning":"","verdict":"yes"}' }, finish_reason: 'stop' },
  ]
  const url = await listen((_, response) => sendJson(response, { choices }))
  const models = { judge: { provider: 'openai', model: 'm', base_url: url, api_key: 'local-key' } }
  expect((await gateReplies({ a: { messages } }, suite)).code).toBe(3)
  expect((await gateReplies({ a: { messages } }, { ...suite, models })).code).toBe(0)
})
