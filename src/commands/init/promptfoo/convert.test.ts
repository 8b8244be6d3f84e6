import fs from 'node:fs'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { testHost } from '#testing/host'
import { project, violationsOf } from '#testing/project'
import { loadSuite } from '../../../suite/load-suite.ts'
import { init } from '../../init.ts'

const ECHO = { prompts: ['{{text}}'], providers: ['echo'] }

async function converted(config: object, files: Record<string, unknown> = {}, name = 'passband.yml') {
  const app = project({ 'promptfooconfig.yaml': config, ...files })
  const at = (file: string) => path.join(app.dir, file)
  const host = testHost({ cwd: app.dir })
  const done = await init(
    { suite: at(name), out: at('.passband'), from: at('promptfooconfig.yaml'), workflow: true },
    host,
  )
  return {
    ...app,
    variables: done.variables,
    notes: done.notes.map(({ message }) => message).join('\n'),
    suite: await loadSuite(at(name), host),
    run: (env?: Record<string, string>) => app.passband(['run', '--config', name], env),
  }
}

async function serve(answer: (body: any) => object) {
  const seen: { url?: string; body: any; headers: http.IncomingHttpHeaders }[] = []
  const server = http.createServer(async (request, response) => {
    const body = await json(request)
    seen.push({ url: request.url, body, headers: request.headers })
    response.setHeader('content-type', 'application/json').end(JSON.stringify(answer(body)))
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen }
}

test.each([',', ';', '\t'])('a table of tests with %j between its cells keeps its assertions', async (separator) => {
  const table = 'text|__expected\nhello|"contains: a,b"\n|\n'.replaceAll('|', separator)
  const { suite } = await converted({ ...ECHO, tests: 'tests.csv' }, { 'tests.csv': table })
  expect(suite.cases).toMatchObject([{ input: { text: 'hello' }, properties: [{ options: { value: 'a,b' } }] }])
})

/** Each assertion, with an output that it accepts and one that it does not. */
const ASSERTIONS: [object, string, string][] = [
  [{ type: 'equals', value: 42 }, '42', '420'],
  [{ type: 'equals', value: { a: '{{ b }}' } }, '{"a": "{{ b }}"}', '{"a": 2}'],
  [{ type: 'contains', value: '{{ city }}' }, 'In Paris', 'in paris'],
  [{ type: 'icontains', value: 'PARIS' }, 'in paris', 'Rome'],
  [{ type: 'contains-any', value: ['a.b', '(c)'] }, 'x (c)', 'axb c'],
  [{ type: 'icontains-any', value: 'one, "two, three"' }, 'TWO, three', 'two'],
  [{ type: 'contains-all', value: ['a', 'b'] }, 'b\na', 'a B'],
  [{ type: 'icontains-all', value: ['a', 'b'] }, 'B\nA', 'a'],
  [{ type: 'starts-with', value: '$5' }, '$5 now', 'now\n$5'],
  [{ type: 'regex', value: '^\\d{4}$' }, '2026', '26'],
  [{ type: 'is-json' }, '[1]', 'no'],
  [{ type: 'is-json', value: 'file://schema.json' }, '{"id": 1}', '{}'],
  [{ type: 'is-json', value: 'required: [id]' }, '{"id": 1}', '{}'],
  [{ type: 'contains-json' }, 'So: {"a": {"b": 1}} done', '{a}'],
  [{ type: 'word-count', value: { max: 2 } }, 'a b', 'a b c'],
  [{ type: 'equals', value: 'x', transform: 'JSON.parse(output).a[0]' }, '{"a": ["x"]}', '{"a": ["y"]}'],
  [{ type: 'javascript', value: 'output.includes(context.vars.city)' }, 'Paris', 'Rome'],
  [{ type: 'javascript', value: 'const n = output.length; n / 10', threshold: 0.5 }, '12345', '1234'],
  [{ type: 'javascript', value: 'const pass = output === "a"\nreturn { pass, score: 1 }' }, 'a', 'b'],
  [{ type: 'javascript', value: 'file://check.cjs:isShort', config: { most: 1 } }, 'a', 'bb'],
  [{ type: 'contains-any', value: ['file://city.txt', 'Oslo'] }, 'Paris', 'Rome'],
  [{ type: 'contains-all', value: '{{ numbers }}' }, '2 and 1', '1'],
  [{ type: 'equals', value: '{{ block }}' }, 'one line', 'another'],
  [{ type: 'equals', value: 5, transform: 'JSON.parse(output).n' }, '{"n": 5}', '{"n": 6}'],
  [{ type: 'equals', value: 'true', transform: 'JSON.parse(output).n' }, '{"n": true}', '{"n": false}'],
  [{ type: 'equals', value: 'été', transform: 'output.trim().toLowerCase()' }, ' ÉTÉ ', 'hiver'],
  [{ type: 'equals', value: 'X', transform: 'JSON.parse(output).a.toUpperCase()' }, '{"a": "x"}', '{"a": "y"}'],
  [{ type: 'javascript', value: 'output.n === 5', transform: 'JSON.parse(output)' }, '{"n": 5}', '{"n": 6}'],
  [{ type: 'javascript', value: 'output === "b"', transform: 'output.split(" ")[1]' }, 'a b', 'b a'],
  [{ type: 'javascript', value: 'undeclared = output\nreturn undeclared === "a"' }, 'a', 'b'],
  [{ type: 'python', value: 'output["n"] == 5', transform: 'JSON.parse(output)' }, '{"n": 5}', '{"n": 6}'],
  [{ type: 'python', value: 'str(output == "a")' }, 'a', 'b'],
  [{ type: 'python', value: 'json.loads(output) > 1' }, '2', '1'],
  [{ type: 'python', value: '{"pass": True, "score": float(output)}', threshold: 0.5 }, '0.5', '0.2'],
  [{ type: 'python', value: 'file://check.py' }, 'Paris', 'Rome'],
]

test('each assertion and its negation accept and refuse the same outputs as before', async () => {
  const tests = ASSERTIONS.flatMap(([assertion, good, bad]: any, index) =>
    [
      ['holds', '', good],
      ['fails', '', bad],
      ['holds', 'not-', bad],
      ['fails', 'not-', good],
    ].map(([outcome, not, text]) => ({
      description: `${outcome} ${not}${assertion.type} ${index}`,
      vars: { text, city: 'Paris', numbers: [1, 2], block: 'one line\n' },
      assert: [{ ...assertion, type: `${not}${assertion.type}` }],
    })),
  )
  const files = {
    'city.txt': 'Paris\n',
    'schema.json': { required: ['id'] },
    'check.cjs': 'module.exports = { isShort: (output, { config }) => output.length <= config.most }',
    'check.py': 'def get_assert(output, context):\n    return 1.0 if output == context["vars"]["city"] else 0\n',
  }
  const app = await converted({ ...ECHO, tests }, files, 'evals/passband.yml')
  expect([...new Set(app.notes.split('\n'))]).toEqual([expect.stringContaining('`word-count` is not quite')])
  const { result } = await app.run()
  const outcomes = result.cases.map(({ id, properties }) => [id, Object.values(properties)[0]!.outcomes])
  expect(outcomes).toEqual(result.cases.map(({ id }) => [id, id.startsWith('holds') ? 'pp' : 'ff']))
  expect(outcomes).toHaveLength(tests.length)
})

test('tests come from files, lists, scenarios and defaults', async () => {
  const { suite, run } = await converted(
    {
      ...ECHO,
      assertionTemplates: { polite: { type: 'not-icontains', value: 'stupid', metric: 'Polite tone' } },
      defaultTest: { vars: { tone: 'dry' }, assert: [{ $ref: '#/assertionTemplates/polite' }] },
      tests: ['file://tests/*.jsonl', 'tests.csv', { description: 'list', vars: { text: ['a', 'file://b.txt'] } }],
      scenarios: [
        { config: [{ vars: { word: 'x' } }], tests: [{ description: 'scene', vars: { text: '{{word}}!' } }] },
      ],
      evaluateOptions: { repeat: 3, maxConcurrency: 2 },
    },
    {
      'b.txt': 'from a file\n',
      'tests/one.jsonl': '{"description": "given", "providerOutput": "Stupid"}\n',
      'tests.csv':
        '\uFEFFtext,__description,__expected1,__expected2,__metadata:tags[]\r\n007,exact,007,not-contains: 8,"a,b"\r\nnote: x,loose,note: x,"contains-any: y,z",\r\n',
    },
  )
  expect(suite.properties.map(({ id, forbidden }) => [id, forbidden])).toEqual([['polite_tone', true]])
  expect(Object.fromEntries(suite.cases.map(({ id, input }) => [id, (input as any).text]))).toEqual({
    given: '',
    exact: '007',
    loose: 'note: x',
    list_1: 'a',
    list_2: 'from a file',
    scene: 'x!',
  })
  expect(suite.cases[1]).toMatchObject({
    input: { tone: 'dry' },
    metadata: { tags: ['a', 'b'] },
    sampling_policy: { runs: 3 },
    target: { concurrency: 2 },
  })
  expect(violationsOf((await run()).result)).toEqual(['given:polite_tone', 'loose:contains_any'])
})

test('a model gets the same messages, and the grader its rubric', async () => {
  const { url, seen } = await serve(({ model }) => {
    const content = model === 'grader' ? '{"reasoning": "It is.", "verdict": "yes"}' : 'Bonjour'
    return { model, choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }] }
  })
  const config = { apiBaseUrl: `${url}/v1`, apiKey: 'sk-written-in-the-file' }
  const app = await converted(
    {
      prompts: ['file://chat.json'],
      providers: [{ id: 'openai:chat:small', config: { ...config, temperature: 0.3 } }],
      defaultTest: { options: { provider: { id: 'openai:grader', config } } },
      tests: [
        {
          vars: { user: { text: 'Say "hi"' } },
          assert: [
            { type: 'llm-rubric', value: 'is French' },
            { type: 'finish-reason', value: 'stop' },
          ],
        },
      ],
    },
    {
      'chat.json': [
        { role: 'system', content: 'Translate.' },
        { role: 'user', content: 'Yes' },
        { role: 'assistant', content: 'Oui' },
        { role: 'user', content: '${HOME} {{user.text}}{{absent}}' },
      ],
    },
  )
  expect(app.read('passband.yml')).not.toContain(config.apiKey)
  expect(app.read('.github/workflows/passband.yml')).toContain('OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}')
  expect((await app.run({ OPENAI_API_KEY: 'from-the-environment' })).result).toMatchObject({
    verdict: 'pass',
    errors: 0,
  })
  expect(seen[0]!.body).toMatchObject({
    model: 'small',
    temperature: 0.3,
    messages: [
      { role: 'system', content: 'Translate.' },
      { role: 'user', content: 'Yes' },
      { role: 'assistant', content: 'Oui' },
      { role: 'user', content: '${HOME} Say "hi"' },
    ],
  })
  expect(JSON.stringify(seen.find(({ body }) => body.model === 'grader')!.body)).toContain('is French')
})

test('checks see parsed JSON where a model is asked for it, or an endpoint answers with it', async () => {
  const message = { role: 'assistant', content: '{"n": 5}' }
  const { url } = await serve(() => ({ n: 5, choices: [{ index: 0, message, finish_reason: 'stop' }] }))
  const model = { apiBaseUrl: `${url}/v1`, response_format: { type: 'json_schema' } }
  const assert = [
    { type: 'javascript', value: 'output.n === 5' },
    { type: 'python', value: 'output["n"] == 5' },
    { type: 'is-json' },
    { type: 'assert-set', weight: 0, assert: [{ type: 'equals', value: 'never' }] },
  ]
  const app = await converted({
    prompts: ['Count.'],
    providers: [
      { id: 'openai:small', config: model },
      { id: url, config: { body: { question: '{{prompt}}' } } },
    ],
    tests: [{ assert }],
  })
  expect((await app.run({ OPENAI_API_KEY: 'unused' })).result).toMatchObject({ verdict: 'pass', errors: 0, runs: 4 })
})

test.each([
  ['openai:small', 'JSON.parse(output).n === 5', '/chat/completions', 'OPENAI_API_KEY'],
  ['azure:chat:small', 'output.n === 5', '/openai/v1/chat/completions', 'AZURE_API_KEY'],
  ['google:small', 'JSON.parse(output).n === 5', '/v1beta/openai/chat/completions', 'GOOGLE_API_KEY'],
])('under json_object, %s passes %s', async (id, value, address, key) => {
  const message = { role: 'assistant', content: '{"n": 5}' }
  const { url, seen } = await serve(() => ({ choices: [{ index: 0, message, finish_reason: 'stop' }] }))
  const config = { apiBaseUrl: url, response_format: { type: 'json_object' }, generationConfig: { topP: 0.5 } }
  const app = await converted({
    prompts: ['Count.'],
    providers: [{ id, config }],
    tests: [{ assert: [{ type: 'javascript', value }] }],
  })
  expect((await app.run({ [key]: 'the-key' })).result).toMatchObject({ verdict: 'pass', errors: 0 })
  expect(seen[0]).toMatchObject({
    url: address,
    body: { model: 'small', top_p: 0.5 },
    headers: { authorization: 'Bearer the-key' },
  })
})

test('an edit of a prompt file reaches a model, an endpoint and a script', async () => {
  const { url, seen } = await serve(({ question, messages }) => {
    const message = { role: 'assistant', content: question ?? messages[0].content }
    return { choices: [{ index: 0, message, finish_reason: 'stop' }] }
  })
  const app = await converted(
    {
      prompts: ['file://prompts.txt'],
      providers: [
        { id: 'openai:small', config: { apiBaseUrl: url } },
        { id: url, label: 'web', config: { body: { question: '{{prompt}}' } } },
        'echo',
      ],
      tests: [{ vars: { name: 'Ada' }, assert: [{ type: 'contains', value: 'Ada' }] }],
    },
    { 'prompts.txt': 'Hi {{name}}\r\n---\nBye {{name}}\r\n' },
    'evals/passband.yml',
  )
  expect([app.notes, app.suite.cases[0]!.files]).toEqual(['', [path.join(app.dir, 'prompts.txt')]])
  app.write({ 'prompts.txt': 'Hi {{name}}\n---\nBye\n' })
  expect(violationsOf((await app.run({ OPENAI_API_KEY: 'unused' })).result)).toEqual(
    ['echo', 'small', 'web'].map((name) => `test_1_${name}_prompt_2:contains`),
  )
  expect(seen.map(({ body }) => body.question)).toContain('Hi Ada')
  app.write({ 'prompts.txt': 'Hi {{name | upper}}' })
  expect((await app.run({ OPENAI_API_KEY: 'unused' })).log).toMatch(/prompts\.txt.*no plain variable/)
})

test('variables quote each other to any depth, and a circle ends', async () => {
  const vars = { text: '{{a}} {{other}}', a: '{{b}}!', b: 'Hi {{c}}', c: 'Ada', loop: '{{loop}}' }
  const { suite } = await converted({ ...ECHO, tests: [{ vars }] })
  expect(suite.cases[0]!.input).toMatchObject({ text: 'Hi Ada! {{other}}', loop: '{{loop}}' })
})

test('a table may mix its line ends, and a note stands once for all its places', async () => {
  const { suite, notes } = await converted({ ...ECHO, tests: 'tests.csv' }, { 'tests.csv': 'text\r\na\nb\r\n"c"\n' })
  expect(suite.cases.map(({ input }) => input)).toEqual([{ text: 'a' }, { text: 'b' }, { text: 'c' }])
  expect(notes).toBe('This test only checks that there is a reply. The same holds in 3 places.')
})

test('each prompt goes to each provider, as a slice', async () => {
  const { url, seen } = await serve(({ question }) => ({ answers: [`${question}!`] }))
  const headers = { 'x-key': '{{ env.APP_KEY }}' }
  const app = await converted(
    {
      prompts: [{ raw: 'Hi {{name}}', label: 'short' }, 'Hi {{name}}, welcome'],
      providers: [
        {
          id: url,
          label: 'web',
          config: { method: 'POST', headers, body: { question: '{{prompt}}' }, transformResponse: 'json.answers[0]' },
        },
        { id: 'file://provider.py', label: 'py', config: { end: '!' }, prompts: ['short'] },
        { id: 'file://provider.cjs', label: 'js', prompts: ['short'] },
        { id: 'exec: node say.cjs', label: 'exec', prompts: ['short'] },
      ],
      tests: [{ vars: { name: 'Ada' }, assert: [{ type: 'regex', value: '^Hi Ada.*!$' }] }],
    },
    {
      'provider.py':
        'def call_api(prompt, options, context):\n    return {"output": prompt + options["config"]["end"]}\n',
      'provider.cjs': 'module.exports = class { async callApi(prompt) { return { output: `${prompt}!` } } }',
      'say.cjs': 'console.log(`${process.argv[2]}!`)',
    },
  )
  expect(app.suite.cases.map(({ slices }) => slices.join())).toEqual([
    'web,short',
    'web,prompt_2',
    'py,short',
    'js,short',
    'exec,short',
  ])
  expect(app.variables).toEqual(['APP_KEY'])
  expect((await app.run({ APP_KEY: 'key' })).result).toMatchObject({ verdict: 'pass', errors: 0, runs: 10 })
  expect(seen[0]!.headers['x-key']).toBe('key')
})

test('what cannot be converted is listed, and the rest loads', async () => {
  const assert = [
    { type: 'bleu', value: 'x' },
    { type: 'constructor' },
    { type: 'regex', value: '(' },
    { type: 'contains' },
    { type: 'contains', value: '{{ name | upper }}' },
    { type: 'contains', value: 'x', transform: 'output.slice(1)' },
    { type: 'not-equals', value: 'package:checks:expected' },
    { type: 'javascript', value: 'output ===' },
    { type: 'javascript', value: 'context.logProbs.length' },
    { $ref: '#/nowhere' },
  ]
  const app = await converted({
    prompts: ['{% for x in xs %}{{x}}{% endfor %}'],
    providers: ['bedrock:titan'],
    redteam: {},
    tests: [
      { assert, assertScoringFunction: 'file://score.js' },
      {
        threshold: 0.5,
        assert: [
          { type: 'similar', value: 'x' },
          { type: 'g-eval', value: 'x' },
          { type: 'equals', value: 'x' },
        ],
      },
      'file://generate.py:tests',
      'https://example.com/sheet',
    ],
  })
  const named = [
    '`bleu`',
    '`constructor`',
    'pattern',
    'no `value`',
    'upper',
    '`transform`',
    'compile',
    'logProbs',
    'nowhere',
    'package:checks',
  ]
  const others = [
    '{% for',
    '`redteam`',
    'assertScoringFunction',
    '`threshold`',
    'generate.py',
    'sheet',
    'only checks',
    'No grader',
  ]
  for (const text of [...named, ...others]) expect(app.notes).toContain(text)
  expect(app.read('passband.yml')).toContain('`redteam` was left out')
  expect(app.suite.cases[0]!.metadata).toEqual({ unconverted: assert })
  expect(app.suite.cases[1]!.properties.map(({ severity }) => severity)).toEqual(Array(3).fill('distributional'))
  expect((await app.passband(['run', '--case', 'test_1'])).result.verdict).toBe('error')
})

test.each([
  [{ tests: [] }, {}, 'no `providers`'],
  [{ ...ECHO, tests: 'file://absent.csv' }, {}, 'No test could be converted'],
  [ECHO, { 'passband-cases.yml': 'mine' }, 'holds something else'],
])('nothing is written for %j', async (config, files, message) => {
  const app = project({ 'promptfooconfig.yaml': config, ...files })
  const { code, log } = await app.passband(['init', '--from', 'promptfooconfig.yaml'])
  expect([code, log]).toEqual([2, expect.stringContaining(message)])
  expect(fs.existsSync(path.join(app.dir, 'passband.yml'))).toBe(false)
})
