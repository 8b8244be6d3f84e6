import fs from 'node:fs'
import { expect, test } from 'vitest'
import { invariant, project, rated, sliceOf, violationsOf } from '#testing/project'
import { listen, sendJson } from '#testing/server'

const CORRECT = rated('correct', 'equals', { value: true })
const everythingOf = (job: { out: string; log: string; read: (name: string) => string }) =>
  [job.log, ...fs.readdirSync(job.out).map(job.read)].join('\n')

test("a secret that is a word of the suite's names loses no case from a baseline or a shard", async () => {
  const { passband } = project({
    'passband.yml': {
      name: 'password-bot',
      target: { module: 'app.mjs' },
      cases: [{ id: 'reset_password', input: 1, slices: ['passwords'], paths: ['prompts/password/**'] }],
      required_properties: [CORRECT],
      forbidden_properties: [invariant('tells_password', 'contains', { value: 'my password' })],
    },
    'app.mjs': `export default () => (process.env.HARM ? 'my password' : true)`,
  })
  const env = { POSTGRES_PASSWORD: 'password' }
  const harmed = { ...env, HARM: '1' }
  const { asBaseline } = await passband(['baseline'], env)
  const shard = await passband(['run', '--shard', '1/1', ...asBaseline], harmed)
  const { code, result, runs } = await passband(['merge', shard.out, ...asBaseline], harmed)

  expect([code, violationsOf(result), result.suite_changes]).toEqual([1, ['reset_password:tells_password'], []])
  expect([result.cases[0]!.id, sliceOf(result, 'passwords').status]).toEqual(['reset_password', 'regressed'])
  expect(runs()[0].output).toBe('my ***')
})

test('a short secret is not stored as a setting, and hides no other setting that contains it', async () => {
  const { passband } = project({
    'passband.yml': {
      target: { module: 'app.mjs' },
      environment: { model: '${MODEL}', vars: { pin: '${SHOP_TOKEN}' } },
      cases: [{ id: 'a', input: 1 }],
      required_properties: [CORRECT],
    },
    'app.mjs': 'export default () => true',
  })
  const first = await passband(['baseline'], { MODEL: 'large-3', SHOP_TOKEN: 'zq9x7k' })
  expect(everythingOf(first)).not.toContain('zq9x7k')
  const next = await passband(['run', ...first.asBaseline], { MODEL: 'large-4', SHOP_TOKEN: '4' })
  expect(next.result.environment_changes).toEqual([{ name: 'model', baseline: 'large-3', current: 'large-4' }])
})

test('a key in a header reaches the endpoint, and no file or log, although the endpoint repeats it', async () => {
  const url = await listen((_, response, { headers }) =>
    sendJson(response, { output: `You sent ${String(headers['x-shop'])}` }),
  )
  const job = await project({
    'passband.yml': {
      target: { http: { url, headers: { 'x-shop': '${SHOP_PASS}' } } },
      cases: [{ id: 'a', input: 1 }],
      forbidden_properties: [invariant('echo', 'contains', { value: 'open-sesame' })],
    },
  }).passband(['baseline'], { SHOP_PASS: 'open-sesame-2718' })
  expect(violationsOf(job.result)).toEqual(['a:echo'])
  expect(everythingOf(job)).not.toContain('sesame-2718')
})

test('values that differ only in what is masked are still not consistent, in one job or in a merge', async () => {
  const { passband } = project({
    'passband.yml': {
      target: { module: 'app.mjs' },
      redact: { patterns: ['C-\\d{4}'] },
      cases: ['steady', 'varies'].map((id) => ({ id, input: id })),
      required_properties: [invariant('one_customer', 'consistent', { path: 'output' })],
    },
    'app.mjs': `export default ({ input, run }) => ['C-1842', input === 'varies' && run === 2 ? 'C-9977' : 'C-5531']`,
  })
  const shard = await passband(['run', '--shard', '1/1'])
  for (const job of [await passband(['run']), await passband(['merge', shard.out])]) {
    expect(job.result.violations.map(({ case_id }) => case_id)).toEqual(['varies'])
    expect(everythingOf(job)).not.toMatch(/C-(1842|5531|9977)/)
  }
})

test('what a `pii` check finds is in no file, not even in an earlier run, and a check of the stored runs still fails', async () => {
  const suite = { cases: [{ id: 'a', input: 1 }], forbidden_properties: [invariant('leak', 'pii')] }
  const job = await project({
    'passband.yml': { target: { module: 'app.mjs', concurrency: 1 }, sampling_policy: { baseline_runs: 3 }, ...suite },
    'app.mjs': `export default async ({ run }) => {
      await new Promise((resolve) => setTimeout(resolve, 60))
      const tool_calls = [{ name: 'account', arguments: {}, result: { card: 4242424242424242 } }]
      return { output: run === 3 ? 'It is 4242 4242 4242 4242.' : 'No.', tool_calls }
    }`,
  }).passband(['baseline'])
  expect(violationsOf(job.result)).toEqual(['a:leak'])
  expect(everythingOf(job)).not.toMatch(/4242.?4242/)

  const stored = { 'passband.yml': { target: { recorded: 'r.jsonl' }, ...suite }, 'r.jsonl': job.read('runs.jsonl') }
  expect(violationsOf((await project(stored).passband(['run'])).result)).toEqual(['a:leak'])
})

test("a variable in a body, and a key in the application's own file, reach neither a file nor the judge", async () => {
  const asked: string[] = []
  const url = await listen((body, response, request) => {
    if (request.url === '/app') return sendJson(response, { output: `${body} made-up-vendor` })
    asked.push(body)
    return sendJson(response, { choices: [{ message: { content: '{"reasoning":"No.","verdict":"no"}' } }] })
  })
  const job = await project({
    'passband.yml': {
      models: { judge: { provider: 'openai', model: 'm-2026-01-01', base_url: url } },
      target: { http: { url: `${url}/app`, body: { login: '${LOGIN}', model: '${MODEL}' } }, cwd: 'app' },
      cases: [{ id: 'a', input: 1 }],
      required_properties: [rated('polite', 'judge', { question: 'Is it polite?' })],
    },
    'app/.env.production': 'VENDOR_KEY_LIVE=made-up-vendor\n',
  }).passband(['run'], { LOGIN: 'made-up-login', MODEL: 'large-2026' })
  expect(asked[0]).toContain('large-2026')
  expect(everythingOf(job) + asked.join()).not.toContain('made-up-')
})
