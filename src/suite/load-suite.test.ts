import fs from 'node:fs'
import path from 'node:path'
import { folder } from '#testing/files'
import { testHost } from '#testing/host'
import { invariant, rated } from '#testing/project'
import { describe, expect, test } from 'vitest'
import { formatProblem, UsageError } from '../domain/problem.ts'
import { deriveCase } from './derive-case.ts'
import { loadSuite } from './load-suite.ts'
import { select } from './select.ts'

const CORRECT = rated('correct', 'equals', { value: true })
const BASE = { target: { module: 'app.mjs' }, cases: [{ id: 'a', input: 1 }], required_properties: [CORRECT] }

function load(suite: object | string, files: Record<string, unknown> = {}, env: Record<string, string> = {}) {
  const written = typeof suite === 'string' ? suite : { ...BASE, ...suite }
  return loadSuite('passband.yml', testHost({ cwd: folder({ 'app.mjs': '', 'passband.yml': written, ...files }), env }))
}

async function problems(...args: Parameters<typeof load>) {
  const error = await load(...args).catch((thrown) => thrown)
  expect(error).toBeInstanceOf(UsageError)
  return (error as UsageError).problems.map((problem) => formatProblem(problem, (file) => path.basename(file)))
}

const onlyCase = async (...args: Parameters<typeof load>) => (await load(...args)).cases[0]!
const withCase = (more: object) => ({ cases: [{ id: 'a', input: 1, ...more }] })

test('a small suite gets the defaults', async () => {
  const suite = await load({})
  expect(suite).toMatchObject({ name: 'passband', root: suite.dir, scope: ['**'], budget: {}, warnings: [] })
  expect(suite.gate).toEqual({
    alpha: 0.01,
    min_drop: 0.03,
    regressions: 'block',
    reshuffles: 'warn',
    metrics: {},
    existing_violations: 'block',
    max_error_rate: 0.1,
    floors: {},
    detect_drop: 0.25,
  })
  expect(suite.cases[0]).toMatchObject({
    tier: 'pr',
    sampling_policy: { runs: 2, max_runs: 10, baseline_runs: 20 },
    files: [path.join(suite.dir, 'app.mjs')],
  })
})

test.each([
  [true, { runs: 10 }],
  [false, false],
  [{ setup: 'npm ci' }, { setup: 'npm ci', runs: 10 }],
])('`recheck: %j`', async (recheck, expected) => {
  expect((await load({ gate: { recheck } })).gate.recheck).toEqual(expected)
})

test('in a repository, the root is its top and the name is the path from there', async () => {
  const root = folder({ 'my évals/chat/passband.yml': BASE, 'my évals/chat/app.mjs': '' })
  fs.mkdirSync(path.join(root, '.git'))
  const suite = await loadSuite('.\\chat\\passband.yml', testHost({ cwd: path.join(root, 'my évals') }))
  expect([suite.root, suite.name]).toEqual([root, 'my évals/chat'])
})

test('cases come from globs, folders, files and the suite, each file once', async () => {
  const files = {
    'cases/b.yml': 'id: b\ninput: 1\n',
    'cases/a [old].json': { cases: [{ id: 'a', input: 1 }] },
    'cases/draft.yml': 'nonsense',
    'cases/README.md': '# Cases',
    'more/deep/c.csv': 'id,input\nc,1\n',
  }
  const cases = [
    'cases/a [old].json',
    './cases/*',
    '!cases/draft.*',
    'more',
    { id: 7, input: null },
    'more\\deep\\c.csv',
  ]
  expect((await load({ cases }, files)).cases.map(({ id }) => id)).toEqual(['a', 'b', 'c', '7'])
})

test("a table's settings are typed, and its data stays text", async () => {
  const header =
    'id,Slices,input.zip,expected.fee,turns.1,turns.2,context,sampling_policy.runs,Tier,environment.parameters.top_p'
  const row = 'a,"billing, de",007,1.10,Hi,Bye,A fee applies.,5,Scheduled,0.9'
  expect(await onlyCase({ cases: 'a.csv' }, { 'a.csv': `${header}\n${row}\n` })).toMatchObject({
    slices: ['billing', 'de'],
    input: { zip: '007' },
    expected: { fee: '1.10' },
    turns: ['Hi', 'Bye'],
    context: [{ id: '1', text: 'A fee applies.' }],
    sampling_policy: { runs: 5 },
    tier: 'scheduled',
    environment: { parameters: { top_p: 0.9 } },
  })
})

describe("a case goes over the suite's defaults", () => {
  test('properties, by slice and by id', async () => {
    const { cases } = await load({
      forbidden_properties: [
        invariant('only', 'contains', { value: 'x', slices: ['s'] }),
        invariant('except', 'contains', { value: 'x', except_slices: 's' }),
      ],
      cases: [
        { id: 'in', input: 1, slices: [' s '] },
        { id: 'out', input: 1 },
        {
          id: 'own',
          input: 1,
          trace_constraints: [
            invariant('constructor', 'tool_budget', { max: 1 }),
            invariant('correct', 'expr', { expr: 'true' }),
          ],
        },
      ],
    })
    expect(cases.map(({ properties }) => properties.map(({ id, oracle }) => `${id}:${oracle}`))).toEqual([
      ['correct:equals', 'only:contains'],
      ['correct:equals', 'except:contains'],
      ['correct:expr', 'except:contains', 'constructor:tool_budget'],
    ])
    expect(cases[0]!.properties[0]).toBe(cases[1]!.properties[0])
    expect(cases[0]!.properties.map(({ forbidden }) => forbidden)).toEqual([false, true])
  })

  test('environment, tools and gateway, key by key; hooks not at all', async () => {
    const suite = await load({
      environment: { model: 'm', parameters: { temperature: 1, top_p: 1 } },
      tools: { refund: { description: 'Refunds', result: 1 }, search: { sequence: [{ result: 1 }], fault: 'error' } },
      gateway: true,
      setup: 'make up',
      ...withCase({
        environment: { parameters: { temperature: 0 } },
        tools: { refund: { fault: 'timeout' }, search: { result: [] } },
        gateway: false,
      }),
    })
    const { environment, tools, gateway, setup } = suite.cases[0]!
    expect(environment).toEqual({ model: 'm', parameters: { temperature: 0, top_p: 1 } })
    expect(tools).toEqual({ refund: { description: 'Refunds', result: 1, fault: 'timeout' }, search: { result: [] } })
    expect([gateway, setup, suite.setup?.command]).toEqual([undefined, undefined, 'make up'])
  })

  test.each([
    ['18/20', 0.9, 20],
    [0.9, 0.9, 10],
    ['33.3%', 0.333, 10],
    ['2/3', 2 / 3, 4],
  ])('`require: %s` raises the runs, and the other counts with them', async (require, share, runs) => {
    const testCase = await onlyCase({
      sampling_policy: { runs: 4, max_runs: 1, baseline_runs: 12 },
      required_properties: [{ ...CORRECT, require }],
    })
    expect(testCase.properties[0]!.require!.share).toBe(share)
    expect(testCase.sampling_policy).toEqual({ runs, max_runs: runs, baseline_runs: Math.max(12, runs) })
  })
})

describe('problems', () => {
  test('come together, each with its file, line, column and remedy', async () => {
    const suite = ['target: { module: app.mjs }', 'gate:', '  alhpa: 0.1', 'cases: [a.yml, b.yml, c.csv, d.yml]'].join(
      '\n',
    )
    const files = {
      'a.yml':
        'id: a\ninput: 1\nrequired_properties:\n  - id: p\n    severty: blocking\n    oracle: contains\n    valeu: x\n',
      'b.yml': 'id: b\ninput: [1\n',
      'c.csv': 'id,input,notes\nc1,x,one\nc2,x,two\n',
    }
    expect(await problems(suite, files)).toEqual([
      'passband.yml:3:3 Unknown key `alhpa`.\n  Did you mean `alpha`?',
      expect.stringMatching(/^passband\.yml:4:30 The case file `d\.yml` does not exist/),
      'a.yml:5:5 Unknown key `severty`.\n  Did you mean `severity`?',
      'a.yml:7:5 Unknown key `valeu`.\n  Did you mean `value`?',
      expect.stringMatching(/^b\.yml:3:1 This is not valid YAML/),
      expect.stringMatching(/^c\.csv:1:10 Unknown column `notes`.*`metadata\.notes`/s),
    ])
  })

  const property = (more: object) => ({ required_properties: [{ ...CORRECT, ...more }] })
  const waiver = (more: object) => ({
    waivers: [{ property: 'correct', reason: 'known', until: '2999-01-01', ...more }],
  })
  test.each<[object, RegExp]>([
    [{ cases: [] }, /no cases/],
    [{ cases: ['none/*.yml'] }, /finds no case file/],
    [{ cases: [3] }, /must be a mapping/],
    [{ target: undefined }, /`target` is missing/],
    [{ target: { module: 'ap.mjs' } }, /ap\.mjs/],
    [{ required_properties: undefined }, /No property applies/],
    [{ required_properties: undefined, asserts: [] }, /Unknown key `asserts`/],
    [{ required_properties: [CORRECT, CORRECT] }, /already defined on line \d+/],
    [{ cases: [...BASE.cases, ...BASE.cases] }, /`a` is already taken, at passband\.yml:\d+/],
    [{ cases: [{ id: 'a' }] }, /no `input`/],
    [withCase({ id: '__proto__' }), /__proto__/],
    [withCase({ id: 1.1 }), /in quotes/],
    [withCase({ slices: ['all'] }), /reserved/],
    [withCase({ context: [{ id: 'x' }] }), /`text` is missing/],
    [withCase({ environment: { clock: '2026-07-14 09:00' } }), /a time such as/],
    [withCase({ sampling_policy: { runs: 10_001 } }), /limit of 10,000 runs/],
    [{ sampling_policy: { runs: 0 } }, /at least 1/],
    [{ tools: JSON.parse('{"__proto__": {}}') }, /reserved/],
    [{ gate: { floors: { all: 90 } } }, /from 0 to 1/],
    [{ encoding: 'klingon' }, /not a known encoding/],
    [property({ severity: undefined }), /`severity` is missing/],
    [property({ oracle: 'equal' }), /Did you mean `equals`/],
    [property({ id: '*' }), /reserved/],
    [property({ require: 18 }), /`18\/20`/],
    [property({ require: '1/20000' }), /limit of 10,000/],
    [property({ require: 0.9, severity: 'blocking' }), /takes no `require`/],
    [property({ calibration: { labels: 'labels.csv', min_agreement: 0.9 } }), /`labels.csv` does not exist/],
    [property({ value: '{{ expected.fee }}' }), /`correct`.*expected/],
    [{ ...property({ turn: 3 }), cases: [{ id: 'a', turns: ['x', 'y'] }] }, /turn 3, and this case has 2 turns/],
    [{ required_properties: [rated('same', 'consistent')] }, /has no rate/],
    [{ relations: [invariant('r', 'contains', { value: 'x' })] }, /needs a `change`/],
    [{ ...property({ except_slices: ['bilingg'] }), ...withCase({ slices: ['billing'] }) }, /Did you mean `billing`/],
    [{ always: ['smoke'] }, /no slice `smoke`/],
    [{ gate: { floors: { toString: 0.9 } } }, /no slice `toString`/],
    [{ select: [{ paths: ['x'], cases: ['b'] }] }, /no case `b`/],
    [{ select: [{ paths: ['x'] }] }, /selects nothing/],
    [waiver({ property: 'corect' }), /Did you mean `correct`/],
    [waiver({ case_id: 'zzzz' }), /no case `zzzz`/],
    [waiver({ until: '2026-02-30' }), /a date such as/],
    [waiver({ reason: undefined }), /`reason` is missing/],
  ])('one mistake is one problem: %j', async (suite, expected) => {
    const found = await problems(suite)
    expect(found).toEqual([expect.stringMatching(/^passband\.yml:\d+:\d+ .+\n {2}.+/)])
    expect(found[0]).toMatch(expected)
  })

  test('a file that does not load makes no slice unknown', async () => {
    expect(await problems({ cases: ['a.yml'], always: ['smoke'] }, { 'a.yml': 'id: [' })).toHaveLength(1)
  })

  test('a mistake that repeats is cut short', async () => {
    const found = await problems({ cases: Array.from({ length: 500 }, (_, id) => ({ id, inptu: 1 })) })
    expect([found.length, found.at(-1)]).toEqual([10, expect.stringContaining('490 more')])
  })

  test.each([
    ['a.jsonl', '{}\n'.repeat(1_000_000)],
    ['a.yml', '- id: a\n'.repeat(1_000_000)],
    ['a.json', `[${'{},\n'.repeat(200_000)}{}]`],
  ])('more than 100,000 cases in %s are refused before any is checked', async (name, content) => {
    expect(await problems({ cases: [name] }, { [name]: content })).toEqual([
      expect.stringMatching(/^a\.\w+:100001:1 .*limit of 100,000 cases/),
    ])
  })
})

describe('variables', () => {
  const model = (key: string) => ({ provider: 'openai', model: 'm', base_url: 'http://127.0.0.1:1/v1', api_key: key })
  const missing = async (...args: Parameters<typeof load>) =>
    (await load(...args)).cases.map((one) => one.missing_variables.map(({ name }) => name))

  test('are read in settings and never in data', async () => {
    const suite = await load(
      {
        target: { http: { url: '${URL}/chat', headers: { 'x-user': '${WHO}' } }, concurrency: '${N}' },
        environment: {
          model: '${MODEL:-small}',
          parameters: { temperature: '${T}' },
          vars: { t: '${T}', raw: '$${T}' },
        },
        ...withCase({ input: '${WHO}' }),
      },
      {},
      { URL: 'http://127.0.0.1:1', WHO: 'someone', N: '3', T: '0.5', DB_PASSWORD: 'hunter22' },
    )
    expect(suite.cases[0]).toMatchObject({
      input: '${WHO}',
      target: { concurrency: 3, options: { url: 'http://127.0.0.1:1/chat' } },
      environment: { model: 'small', parameters: { temperature: 0.5 }, vars: { t: '0.5', raw: '${T}' } },
      missing_variables: [],
    })
    expect(suite.secrets.toSorted()).toEqual(['http://127.0.0.1:1', 'hunter22', 'someone'])
  })

  test('one that is unset or empty is missing, and no problem', async () => {
    const suite = {
      target: { module: '${APP}', timeout: '${LIMIT}' },
      environment: { mode: '${MODE}', model: '${MODEL}' },
      gateway: { upstreams: { openai: '${UPSTREAM}' } },
      cases: [
        ...BASE.cases,
        { id: 'b', input: 1, target: BASE.target, environment: { model: 'm', mode: 'live' }, gateway: false },
      ],
    }
    const [first, second] = await missing(suite, {}, { LIMIT: '' })
    expect([first!.toSorted(), second]).toEqual([['APP', 'LIMIT', 'MODE', 'MODEL', 'UPSTREAM'], []])
  })

  test("only the models that a case uses count, and a replay needs no key for the application's", async () => {
    const suite = {
      models: { app: model('${APP_KEY}'), reader: { provider: 'anthropic', model: 'm' }, idle: model('${IDLE_KEY}') },
      claims: { tone: { ask: 'What is the tone?', model: 'reader' } },
      target: { model: { name: 'app' } },
      cases: [
        { id: 'live', input: 1 },
        { id: 'replayed', input: 1, environment: { mode: 'replay', recording: 'a.json' } },
        {
          id: 'judged',
          input: 1,
          target: BASE.target,
          required_properties: [rated('t', 'equals', { path: 'claims.tone', value: 'x' })],
        },
      ],
    }
    expect(await missing(suite)).toEqual([['APP_KEY'], [], ['ANTHROPIC_API_KEY']])
  })

  test('a wrong value is not quoted', async () => {
    const [problem] = await problems({ environment: { mode: '${MODE}' } }, {}, { MODE: 'private' })
    expect(problem).toMatch(/`mode` must be .* the value of `\$\{MODE\}`/)
    expect(problem).not.toContain('private')
  })
})

describe('hashes', () => {
  const files = { 'scan.txt': 'one\n', 'shape.json': { type: 'string' } }
  const fee = rated('fee', 'equals', { value: '{{ expected.fee }}' })
  const shape = rated('shape', 'json_schema', { schema: 'shape.json' })
  const written = {
    input: { $file: 'scan.txt' },
    expected: { fee: 1, note: 1 },
    context: ['x'],
    tools: { t: { result: 1 } },
  }
  const suite = (more: object, top: object = {}) => ({
    required_properties: [fee, shape],
    ...withCase({ ...written, ...more }),
    ...top,
  })

  test.each<[string, object, object, string[]]>([
    ['input', suite({ input: 2 }), {}, ['case']],
    ['turns', suite({ turns: ['x'] }), {}, ['case']],
    ['context', suite({ context: ['y'] }), {}, ['case']],
    ["a tool's result", suite({ tools: { t: { result: 2 } } }), {}, ['case']],
    ["an input file's content", suite({}), { 'scan.txt': 'two\n' }, ['case']],
    ['the part of `expected` that is read', suite({ expected: { fee: 2, note: 1 } }), {}, ['fee']],
    ["a schema file's content", suite({}), { 'shape.json': { type: 'number' } }, ['shape']],
    ['required to forbidden', suite({ forbidden_properties: [fee] }), {}, ['fee']],
    ['another part of `expected`', suite({ expected: { note: 2, fee: 1 } }), {}, []],
    ["an input file's line ends", suite({}), { 'scan.txt': 'one\r\n' }, []],
    ["a tool's description", suite({ tools: { t: { result: 1, description: 'x', parameters: {} } } }), {}, []],
    ['a new tool with no result', suite({ tools: { t: { result: 1 }, u: { description: 'x' } } }), {}, []],
    ['target and environment', suite({ environment: { model: 'new' } }, { target: { command: ['node'] } }), {}, []],
    [
      'severity, slices and intent',
      suite({ slices: ['s'], intent: 'x', required_properties: [{ ...fee, severity: 'blocking' }] }),
      {},
      [],
    ],
  ])('a change of %s', async (_, changed, changedFiles, expected) => {
    const hashes = async (...args: Parameters<typeof load>): Promise<Record<string, string>> => {
      const { hash, property_hashes } = await onlyCase(...args)
      return { case: hash, ...property_hashes }
    }
    const [before, after] = [await hashes(suite({}), files), await hashes(changed, { ...files, ...changedFiles })]
    expect(Object.keys(before).filter((key) => before[key] !== after[key])).toEqual(expected)
  })

  test('stay the same between releases, or stored baselines would stop being compared', async () => {
    const { hash, property_hashes } = await onlyCase(suite({}), files)
    expect({ hash, ...property_hashes }).toMatchInlineSnapshot(`
      {
        "fee": "cf05a885508c6e71",
        "hash": "8a923fb6895abbc4",
        "shape": "cf81140c7e7d7f80",
      }
    `)
  })
})

test.each<[string, object, object?]>([
  ['similar_slices', withCase({ slices: ['Refund', 'refunds'] })],
  ['unused_property', withCase({ required_properties: [CORRECT] })],
  ['unused_property', withCase({ required_properties: [{ ...CORRECT, id: 'own', except_slices: ['all'] }] })],
  ['empty_scope', { scope: [] }],
  ['empty_scope', { scope: ['app/**', 'srcc/**/*.ts'] }, { 'app/a.ts': '', 'src/a.ts': '' }],
  ['nothing_enforced', { required_properties: [{ ...CORRECT, enforce: false }] }],
  ['single_run', { sampling_policy: { runs: 1 }, required_properties: [invariant('same', 'consistent')] }],
  ['idle_floor', { gate: { floors: { all: 0.9 } }, required_properties: [{ ...CORRECT, severity: 'blocking' }] }],
  ['idle_waiver', { waivers: [{ property: 'correct', reason: 'known', until: '2999-01-01' }] }],
  ['key_in_suite', { models: { judge: { provider: 'openai', model: 'm', api_key: 'k'.repeat(40) } } }],
  ['empty_case_file', { cases: ['a.yml', ...BASE.cases] }, { 'a.yml': '# later\n' }],
])('warns of %s', async (kind, suite, files) => {
  expect((await load(suite, { ...files })).warnings.map((warning) => warning.kind)).toEqual([kind])
})

test('a scope of what exists, and a floor whose name has a stray space, are sound', async () => {
  const scope = ['./app/', 'app/a.ts', '{app,lib}/**', 'ap*/*.ts', '!app/drafts/**']
  const suite = await load({ scope, gate: { floors: { 'all ': 0.9 } } }, { 'app/a.ts': '' })
  expect([suite.warnings, suite.gate.floors]).toEqual([[], { all: 0.9 }])
})

test('a derived case is what the suite would have loaded', async () => {
  const suite = await load({ environment: { model: 'm' } })
  const original = suite.cases[0]!
  const derived = await deriveCase({ ...suite }, original.written, testHost())
  expect(derived).toEqual(original)
  expect([derived.target === original.target, derived.properties[0] === original.properties[0]]).toEqual([true, true])
  expect((await deriveCase(structuredClone(suite), { id: 'b', input: 1 }, testHost())).hash).toBe(original.hash)
  await expect(deriveCase(suite, { id: 'b', inptu: 1 }, testHost())).rejects.toThrow(/Did you mean `input`/)
})

test('an emptied case file is still a case file, even under `ignore`', async () => {
  const suite = await load({ cases: ['more/*.yml', ...BASE.cases], ignore: ['more'] }, { 'more/a.yml': '# later\n' })
  expect(select(suite, { tier: 'pr', changes: { paths: ['more/a.yml'] } })).toMatchObject({
    cases: [],
    reasons: [{ rule: 'case_file', cases: 0 }],
  })
})
