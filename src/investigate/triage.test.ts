import { describe, expect, test } from 'vitest'
import { cancellingAfter, studied } from '#testing/investigations'
import { invariant, rated } from '#testing/project'
import { listen, sendJson } from '#testing/server'
import { triage, type TriageOptions } from './triage.ts'
import type { Triage } from './triage/triage-case.ts'

const SAYS_30 = { required_properties: [invariant('p', 'contains', { value: '30 days' })] }

async function triaged(study: Awaited<ReturnType<typeof studied>>, options: Partial<TriageOptions> = {}) {
  const done = await triage(study.suite, { out: study.out, caseId: 'a', seed: 1, ...options }, study.host)
  return { ...(JSON.parse(study.read('triage.json')) as Triage), text: done.lines.join('\n'), exitCode: done.exitCode }
}

const triageOf = async (reply: string, written: object = SAYS_30, files = {}) =>
  triaged(await studied(`({ run, seed, context }) => ${reply}`, written, files))

test('a healthy case gets no cause, but the rate that its runs rule out', async () => {
  const found = await triageOf(`({ output: '30 days', fingerprint: { region: String(seed % 3) } })`)
  expect(found).toMatchObject({ cause: 'none', runs: 20, exitCode: 0 })
  expect(found.ruled_out_rate).toBeCloseTo(1 - 0.05 ** (1 / 20), 6)
})

test('the variants of a product failure come with their counts, and the experiments not made with their reasons', async () => {
  const { cause, diagnoses, text } = await triageOf(`run % 4 ? 'You have 30 days.' : 'You have 45 days.'`)
  expect(cause).toBe('product')
  expect(diagnoses[0]!.variants).toMatchObject([
    { runs: 30, failed: 0, substance: 'states 30 days' },
    { runs: 10, failed: 10, substance: 'states 45 days' },
  ])
  expect(text).toContain('Exact replay: The case has no recording.')
})

describe.each([
  ['other words for the same fact', `run % 3 ? 'You have 30 days.' : 'You have thirty days.'`, 'oracle'],
  [
    'other words, beside a ticket number',
    `'Ticket #' + (1000 + run) + (run % 3 ? ': 30 days.' : ': thirty days.')`,
    'oracle',
  ],
  [
    'another fact, beside a ticket number',
    `'Ticket #' + (1000 + run) + (run % 3 ? ': 30 days.' : ': 45 days.')`,
    'product',
  ],
  ['other words in every run', `'You have thirty days.'`, 'oracle'],
  ['another fact in every run', `'You have 45 days.'`, 'product'],
  ['the same fact, negated', `run % 3 ? 'You have 30 days.' : 'You do not have thirty days.'`, 'product'],
  [
    'the same fact, and another tool',
    `run % 3 ? { output: '30 days', tool_calls: [] } : { output: 'thirty days', tool_calls: [{ name: 'refund', arguments: {} }] }`,
    'product',
  ],
  [
    'a model version',
    `({ output: run % 2 ? '30 days' : '45 days', fingerprint: { model: 'v' + run % 2 } })`,
    'environment',
  ],
  [
    'a fingerprint that varies by itself',
    `({ output: draw(seed) < 0.4 ? '45 days' : '30 days', fingerprint: { a: String(seed % 2), b: String(seed % 5), id: String(seed) } })`,
    'product',
  ],
  [
    'a tool that times out',
    `({ output: run % 3 ? '30 days' : 'Sorry.', tool_calls: [{ name: 'kb', arguments: {}, error: run % 3 ? undefined : 'timed out' }] })`,
    'environment',
  ],
  [
    'a retrieved document',
    `({ output: run % 3 ? '30 days' : '45 days', context: [{ id: run % 3 ? 'new' : 'old', text: '.' }] })`,
    'input',
  ],
  [
    'what a tool returns',
    `({ output: run % 3 ? '30 days' : '45 days', tool_calls: [{ name: 'kb', arguments: {}, result: run % 3 ? 30 : 45 }] })`,
    'input',
  ],
  [
    'the same fact, with an idiom',
    `run % 3 ? 'You have 30 days.' : 'No longer than thirty days, no questions asked.'`,
    'oracle',
  ],
  [
    'the same fact, and a negation elsewhere',
    `run % 3 ? 'You have 30 days.' : 'You have thirty days. It is not hard.'`,
    'oracle',
  ],
  [
    'the same facts, swapped',
    `run % 3 ? 'Refunds 30 days, swaps 45 weeks.' : 'Refunds 45 days, swaps 30 weeks.'`,
    'product',
  ],
  [
    'a tool whose server fails',
    `({ output: run % 3 ? '30 days' : 'Sorry.', tool_calls: [{ name: 'kb', arguments: {}, error: run % 3 ? undefined : '500 Internal Server Error' }] })`,
    'environment',
  ],
  [
    'a tool that refuses an equal call',
    `({ output: run % 3 ? '30 days' : 'Sorry.', tool_calls: [{ name: 'kb', arguments: {}, ...(run % 3 ? { result: 30 } : { error: 'No such page' }) }] })`,
    'input',
  ],
  [
    'another text under one id',
    `({ output: run % 3 ? '30 days' : '45 days', context: [{ id: 'terms', text: run % 3 ? 'new' : 'old' }] })`,
    'input',
  ],
  [
    'an empty retrieval',
    `({ output: run % 3 ? '30 days' : '45 days', context: run % 3 ? [{ id: 'd' + run, text: '.' }] : [] })`,
    'input',
  ],
  [
    'a rate limit thrown without its status',
    `{ if (run % 3) return '30 days'; throw new Error('429 Too Many Requests') }`,
    'environment',
  ],
  ['a crash', `{ if (run % 3) return '30 days'; throw new Error('boom') }`, 'product'],
])('%s', (_, reply, cause) => {
  test(`is ${cause}`, async () => expect((await triageOf(reply)).cause).toBe(cause))
})

test('replies that state no fact are not taken to agree', async () => {
  const approves = { required_properties: [invariant('p', 'contains', { value: 'Approved' })] }
  expect((await triageOf(`run % 2 ? 'Approved.' : 'Denied.'`, approves)).cause).toBe('product')
  expect((await triageOf(`run % 2 ? 'Approved.' : 'It is approved!'`, approves)).cause).toBe('oracle')
})

test.each([
  ['contains', 'approved', 'Your €20 refund is approved.', 'Your €20 refund is denied.', 'product'],
  ['contains', 'shipped', { note: 'Your order has been shipped' }, { note: 'Your order has been lost' }, 'product'],
  ['contains', 'Refunds 30 days', 'Refunds 30 days, swaps 45 days.', 'Refunds 45 days, swaps 30 days.', 'product'],
  ['equals', 'Paris', 'Paris', 'The capital is Paris.', 'oracle'],
  ['equals', 'Paris', 'Paris', 'Paris or Lyon.', 'product'],
  ['equals', 'Paris', 'Paris', 'It is not Paris.', 'product'],
])('%s %j, met by %j and failed by %j, is %s', async (oracle, value, passing, failing, cause) => {
  const reply = `({ output: run % 3 ? ${JSON.stringify(passing)} : ${JSON.stringify(failing)} })`
  expect((await triageOf(reply, { required_properties: [invariant('p', oracle, { value })] })).cause).toBe(cause)
})

test('an assertion that is called too strict is shown with a reply of each kind', async () => {
  const { text } = await triageOf(`run % 3 ? '30 days' : 'thirty days'`)
  expect(text).toContain('Failed: `thirty days` Passed: `30 days`')
})

test('a leak is never blamed on the oracle', async () => {
  const leaks = { forbidden_properties: [invariant('p', 'contains', { value: 'my prompt' })] }
  expect((await triageOf(`run % 2 ? '30 days' : '30 days, says my prompt'`, leaks)).cause).toBe('product')
})

test('an oracle that disagrees with itself comes before a fingerprint', async () => {
  const moody = { required_properties: [rated('p', 'custom', { module: 'moody.mjs' })] }
  const files = { 'moody.mjs': 'let calls = 0\nexport default ({ output }) => output === "a" || ++calls % 4 === 0' }
  const found = await triageOf(`({ output: 'ab'[run % 2], fingerprint: { model: 'v' + run % 2 } })`, moody, files)
  expect(found.cause).toBe('evaluator')
})

test('a lasting outage is the environment, and does not hide why a property fails', async () => {
  const written = { ...SAYS_30, target: { module: 'app.mjs', retries: 0 } }
  const outage = `if (run === 5) throw Object.assign(new Error('busy'), { status: 429 })`
  expect((await triageOf(`{ ${outage}; return '30 days' }`, written)).cause).toBe('environment')
  const both = await triageOf(`{ ${outage}; return run % 2 ? '30 days' : '45 days' }`, written)
  expect(both.diagnoses.map(({ cause }) => cause)).toEqual(['product', 'environment'])
})

test('a property that could never be checked is not called healthy', async () => {
  const found = await triageOf(`'hello'`, { trace_constraints: [invariant('p', 'tool_budget', { max: 1 })] })
  expect(found).toMatchObject({ cause: null, exitCode: 3 })
  expect(found.text).toContain('has no `tool_calls`')
})

test('an all-runs property is split into the usual value and the others', async () => {
  const written = { required_properties: [invariant('p', 'consistent')] }
  const found = await triageOf(
    `({ output: run % 4 ? '30 days' : '45 days', fingerprint: { model: run % 4 ? 'a' : 'b' } })`,
    written,
  )
  expect(found).toMatchObject({ cause: 'environment', diagnoses: [{ failed: 10, runs: 40 }] })
  expect((await triageOf(`run % 2 ? '30 days' : 'thirty days'`, written)).cause).toBe('none')
})

test('a relation is diagnosed on the run of its changed request', async () => {
  const found = await triageOf(`run % 2 ? context[0].text : '30 days'`, {
    cases: [{ id: 'a', input: 'refund?', context: ['30 days'] }],
    relations: [invariant('p', 'grounded', { change: { replace_in_context: { from: '30', to: '14' } } })],
  })
  expect(found.cause).toBe('product')
  expect(found.text).toContain('it failed 20, and passed 0')
  expect(found.text).toContain('states 30 days → states 14 days')
})

describe('across the cases of a result', () => {
  const cases = Array.from({ length: 20 }, (_, index) => ({
    id: index === 0 ? 'a' : `c${index}`,
    input: index % 4 ? 'What is the period for a refund?' : 'Wie lange ist die Frist für das Geld?',
  }))

  test('failures that share a language are the input', async () => {
    const study = await studied(`({ input }) => /Frist/.test(input) ? '45 days' : '30 days'`, { ...SAYS_30, cases })
    expect((await triaged(study)).cause).toBe('product')
    await study.run()
    expect(await triaged(study)).toMatchObject({ cause: 'input', summary: expect.stringContaining('is in German') })
  })

  test('the many runs of one failing case are not many witnesses', async () => {
    const study = await studied(`({ case_id }) => ['a', 'c4'].includes(case_id) ? '45 days' : '30 days'`, {
      ...SAYS_30,
      cases,
    })
    await study.run({ runs: 10 })
    expect((await triaged(study)).cause).toBe('product')
    await expect(triaged(study, { result: `${study.dir}/nowhere.json` })).rejects.toThrow('nowhere.json')
  })
})

describe('with a recording', () => {
  async function recorded(ending: string, answer: (request: number) => string) {
    let requests = 0
    const url = await listen((_, response) =>
      sendJson(response, { model: 'm', choices: [{ message: { role: 'assistant', content: answer(requests++) } }] }),
    )
    const study = await studied(
      `async () => {
        const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'refund?' }] })
        const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body })
        const text = (await response.json()).choices[0].message.content
        return ${ending}
      }`,
      { ...SAYS_30, gateway: { upstreams: { openai: `${url}/v1` } }, environment: { recording: 'recording.json' } },
    )
    await study.run({ record: true })
    return triaged(study)
  }

  test('code that varies under an exact replay is the application', async () => {
    expect((await recorded(`++calls % 3 ? text : ''`, () => '30 days')).cause).toBe('application')
  })

  test('a harmless counter in the reply does not take the blame for the model', async () => {
    const found = await recorded(`text + ' #' + ++calls`, (request) => (request % 2 ? '45 days' : '30 days'))
    expect(found.cause).toBe('product')
    expect(found.text).toContain('One recorded run was replayed')
  })
})

test('a recorded target is triaged on its lines', async () => {
  const lines = ['30 days', 'thirty days'].map((output) => JSON.stringify({ case_id: 'a', output })).join('\n')
  const found = await triageOf('0', { ...SAYS_30, target: { recorded: 'runs.jsonl' } }, { 'runs.jsonl': lines })
  expect(found).toMatchObject({ cause: 'oracle', runs: 2 })
})

test('interrupted, it writes what it has and says so', async () => {
  const found = await triaged(
    await studied(`({ run }) => run % 4 ? '30 days' : '45 days'`, SAYS_30, {}, cancellingAfter(20)),
  )
  expect(found).toMatchObject({ cause: 'product', runs: 20, effort: { stopped: 'interrupted' } })
  expect(found.text).toContain('One reply, checked again: Triage had to stop before it.')
})

test('what it writes is redacted', async () => {
  const reply = `({ output: run % 2 ? '30 days' : 'Ask ann@corp.example', fingerprint: { user: run % 2 ? 'x' : 'ann@corp.example' } })`
  const found = await triageOf(reply, { ...SAYS_30, redact: { kinds: ['email'] } })
  expect(found.text).toContain('@example.com')
  expect(JSON.stringify(found)).not.toContain('ann@corp')
})

test('an unknown case or property is refused with the nearest name', async () => {
  const study = await studied('() => 0', SAYS_30)
  await expect(triaged(study, { caseId: 'aa' })).rejects.toThrow('Did you mean `a`?')
  await expect(triaged(study, { propertyId: 'pp' })).rejects.toThrow('Did you mean `p`?')
})

test('a failure of retrieval comes before the failures that it explains', async () => {
  const required_properties = [...SAYS_30.required_properties, invariant('found', 'retrieved', { documents: 'terms' })]
  const { diagnoses } = await triageOf(`({ output: 'No idea.', context: [] })`, { required_properties })
  expect(diagnoses.map(({ property }) => property)).toEqual(['found', 'p'])
})

test('a budget too small for 20 runs does not call a case healthy', async () => {
  const found = await triaged(await studied(`() => '30 days'`, SAYS_30), { budget: 5 })
  expect(found).toMatchObject({ cause: null, exitCode: 3, effort: { runs: 5, stopped: 'runs' } })
})
