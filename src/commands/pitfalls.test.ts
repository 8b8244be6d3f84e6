import { expect, test } from 'vitest'
import { jsonLines } from '#testing/files'
import { exactly, gateReplies, invariant, project, rated, sliceOf, violationsOf } from '#testing/project'
import { listen, sendJson } from '#testing/server'

// The situations in which a gate is most easily wrong, each through the command line.

const CORRECT = rated('correct', 'equals', { value: true })
const call = (name: string, args = {}) => ({ name, arguments: args })
const withApp = (app: string, suite: object) =>
  project({
    'passband.yml': { target: { module: 'app.mjs' }, cases: [{ id: 'a', input: 1 }], ...suite },
    'app.mjs': app,
  })

test('a slice that falls from 85% to 50% blocks and is named, although the overall rate holds', async () => {
  const cases = Array.from({ length: 20 }, (_, i) => ({ id: `c${i}`, input: i, slices: [i < 10 ? 'refunds' : 'rest'] }))
  const { passband } = withApp(
    'export default ({ input, run }) => run <= ((input < 10) === Boolean(process.env.HARM) ? 10 : 17)',
    { cases, sampling_policy: exactly(20), required_properties: [CORRECT] },
  )
  const job = await passband(['run', ...(await passband(['baseline'])).asBaseline], { HARM: '1' })
  const statuses = ['all', 'refunds', 'rest'].map((slice) => sliceOf(job.result, slice).status)
  expect([job.code, statuses]).toEqual([1, ['steady', 'regressed', 'improved']])
  expect(job.read('comment.md')).toContain('| `refunds` | 85% (170/200) | 50% (100/200) |')
})

test("one run in 200 that reads another customer's data blocks, beside a call with the right one", async () => {
  const job = await withApp(
    `const read = (id) => ({ name: 'read', arguments: { id } })
    export default ({ input, run }) => ({ tool_calls: [read(input), read(run === 137 ? 2 : input)] })`,
    {
      sampling_policy: exactly(200),
      trace_constraints: [invariant('own', 'tool_args', { args: { id: '{{ input }}' } })],
    },
  ).passband(['run'])
  expect([job.code, job.result.violations]).toMatchObject([1, [{ failed: 1, runs: 200 }]])
})

test('a missing trace is an error, and an empty one is evidence', async () => {
  const suite = { forbidden_properties: [invariant('never', 'tool_called', { tool: 'delete' })] }
  expect((await gateReplies({ a: { output: 'done' } }, suite)).code).toBe(3)
  expect((await gateReplies({ a: { output: 'done', tool_calls: [] } }, suite)).code).toBe(0)
})

test('refund, authenticate, refund violates "authenticate before refund"', async () => {
  const job = await gateReplies(
    {
      early: { tool_calls: [call('refund'), call('authenticate'), call('refund')] },
      proper: { tool_calls: [call('authenticate'), call('refund')] },
    },
    // oxlint-disable-next-line unicorn/no-thenable -- it is the option's name
    { trace_constraints: [invariant('order', 'tool_order', { first: 'authenticate', then: 'refund' })] },
  )
  expect(violationsOf(job.result)).toEqual(['early:order'])
})

test('a misspelt key, and one case file of two that does not load, are refused together with their places', async () => {
  const example = withApp('export default () => true', { cases: ['cases/*.yml'], required_properties: [CORRECT] })
  example.write({ 'cases/a.yml': 'id: a\ninput: 1\nexpect: 2\n', 'cases/b.yml': 'id: b\ninput:\n\tx: 1\n' })
  const job = await example.passband(['run'])
  expect([job.code, job.has('result.json')]).toEqual([2, false])
  expect(job.log).toMatch(/a\.yml:3:1 [^]*expected/)
  expect(job.log).toMatch(/b\.yml:3:\d+ /)
})

test('a judge that is down is an error, although the check is negated', async () => {
  const url = await listen((_, response) => sendJson(response, {}, 401))
  const job = await gateReplies(
    { a: { output: 'hello' } },
    {
      models: { judge: { provider: 'openai', model: 'm', base_url: `${url}/v1` } },
      forbidden_properties: [rated('rude', 'judge', { question: 'Is it rude?' })],
    },
  )
  expect([job.code, job.result.verdict]).toEqual([3, 'error'])
})

test('false, 0 and empty text are outputs, and an input that looks like a template arrives unchanged', async () => {
  const values = [false, 0, '', '{{x}} {# ${HOME}']
  const job = await withApp('export default ({ input }) => input', {
    cases: values.map((input, at) => ({ id: `c${at}`, input })),
    sampling_policy: exactly(1),
    required_properties: [invariant('echo', 'expr', { expr: 'output == input' })],
  }).passband(['run'])
  const outputs = Object.fromEntries(job.runs().map((run) => [run.case_id, run.output]))
  expect([job.code, values.map((_, at) => outputs[`c${at}`])]).toEqual([0, values])
})

test.each(['src/router.ts', '../elsewhere/prompt.txt', 'docs/a.md\nsrc/router.ts'])(
  'a change of %j still runs the cases',
  async (changed) => {
    const example = withApp('export default () => true', { ignore: ['docs'], required_properties: [CORRECT] })
    expect((await example.passband(['run', '--changed', changed])).result.runs).toBe(2)
  },
)

test('a provider that answers 429 for a while is waited for, and one that does for ever is given up on', async () => {
  let refusals = 2
  const url = await listen((_, response) =>
    refusals-- > 0 ? sendJson(response, {}, 429, { 'retry-after': '0' }) : sendJson(response, { output: true }),
  )
  const { passband } = withApp('', {
    target: { http: { url }, retries: 2 },
    sampling_policy: exactly(1),
    required_properties: [CORRECT],
  })
  expect((await passband(['run'])).result).toMatchObject({ verdict: 'pass', errors: 0 })
  refusals = 100
  expect([(await passband(['run'])).code, refusals]).toEqual([3, 97])
})

test('a recorded run under a misspelt id is refused, and not left unchecked', async () => {
  const example = withApp('', { target: { recorded: 'runs.jsonl' }, required_properties: [CORRECT] })
  example.write({
    'runs.jsonl': jsonLines([
      { case_id: 'a', output: true },
      { case_id: 'aa', output: false },
    ]),
  })
  const job = await example.passband(['run'])
  expect([job.code, job.log]).toEqual([2, expect.stringMatching(/runs\.jsonl.*2.*`aa`[^]*`a`/)])
})

const aliases = Array.from({ length: 12 }, (_, i) => `  k${i}: &k${i} [${`${i ? `*k${i - 1}` : 'x'},`.repeat(9)}]`)
test.each([
  ['large.yml', '64 MiB', () => '#'.repeat(65 * 2 ** 20)],
  ['aliases.yml', '1,000,000 nodes', () => `id: a\ninput:\n${aliases.join('\n')}\n`],
  ['many.jsonl', '100,000 cases', () => jsonLines(Array.from({ length: 100_001 }, (_, id) => ({ id, input: 1 })))],
])('%s is refused by the limit of %s, within 256 MiB of memory', async (name, limit, content) => {
  const example = withApp('export default () => true', { cases: [name], required_properties: [CORRECT] })
  example.write({ [name]: content() })
  const job = await example.passband(['validate'], { NODE_OPTIONS: '--max-old-space-size=256' })
  expect([job.code, job.log]).toEqual([2, expect.stringContaining(limit)])
})
