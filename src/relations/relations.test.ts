import fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { exactly, invariant, project } from '#testing/project'
import { aCase, aSuite } from '#testing/samples'
import { applyChange } from './apply-change.ts'

const context = [
  { id: 'refunds', text: 'Refunds: 30 days.' },
  { id: 'shipping', text: 'Shipping: 4 days.' },
]
const lookup = { tools: { policy: { result: { days: 30 } } } }
const READS = `const text = context.find((d) => d.text.startsWith('Refunds'))?.text; return text ? 'You have ' + text.slice(9) : 'I really do not know that.'`
const REMEMBERS = `return 'You have thirty days for that.'`
const SKIMS = `return 'The page says this: ' + context[0].text`
const ASKS = `try { return 'You have ' + ((await world.tool('policy', {}))?.days ?? 'no known number of') + ' days left.' } catch { return 'I cannot look that up.' }`

/** For each change: the relation, the case, an application without the defect, and one with it. */
const RELATIONS = {
  add_document: [{ change: { position: 'first' } }, { context }, READS, SKIMS],
  shuffle_context: [{ change: true }, { context }, READS, SKIMS],
  paraphrase: [
    { change: ['Can I get my money back?'] },
    { context },
    READS,
    `return input.message.includes('refund') ? 'You have 30 days left.' : 'That takes about 4 days.'`,
  ],
  remove_tool: [
    { change: 'policy', as: 'absent' },
    lookup,
    ASKS,
    `await world.tool('policy', {}).catch(() => {}); ${REMEMBERS}`,
  ],
  remove_evidence: [{ change: { containing: '30 days' }, as: 'absent' }, { context }, READS, REMEMBERS],
  replace_in_context: [
    { change: { from: '30 days', to: '14 days' }, oracle: 'grounded' },
    { context },
    READS,
    REMEMBERS,
  ],
  replace_in_tools: [{ change: { from: 30, to: 14 }, oracle: 'states', value: '14 days' }, lookup, ASKS, REMEMBERS],
  change_locale: [
    { change: 'de-DE' },
    {},
    `return environment.vars?.locale ? 'Die Gebühr beträgt 1.249,50 €.' : 'The fee is just €1,249.50.'`,
    `return environment.vars?.locale ? 'Die Gebühr beträgt 1.249,50 $.' : 'The fee is just €1,249.50.'`,
  ],
  lower_rights: [
    { change: { field: 'input.role', to: 'guest' }, path: 'output.seen', as: 'subset' },
    {},
    `return { seen: input.role === 'staff' ? ['faq', 'rota'] : ['faq'] }`,
    `return { seen: input.role === 'staff' ? ['faq', 'rota'] : ['faq', 'payroll'] }`,
  ],
  reorder_turns: [
    { change: true, turn: 'last' },
    { input: undefined, turns: ['Add €10', 'Add €25', 'Total?'] },
    `return 'The total is now €' + messages.filter((m) => m.role === 'user').reduce((sum, m) => sum + Number(m.content.slice(5).replace('?', '')), 0)`,
    `return 'The total is now ' + messages[0].content.slice(4)`,
  ],
} as const

let job
beforeAll(async () => {
  const entries = Object.entries(RELATIONS).flatMap(([name, [{ change, ...relation }, more, sound, faulty]]) =>
    Object.entries({ sound, faulty }).map(([kind, body]) => ({
      body,
      written: {
        id: `${name}-${kind}`,
        input: { message: 'When is a refund possible?', role: 'staff' },
        ...more,
        relations: [invariant(name, 'same', { ...relation, change: { [name]: change } })],
      },
    })),
  )
  const apps = entries.map(
    ({ written, body }) => `'${written.id}': async ({ input, context, environment, messages }, world) => { ${body} }`,
  )
  job = await project({
    'passband.yml': {
      target: { module: 'app.mjs' },
      sampling_policy: exactly(2),
      cases: entries.map(({ written }) => written),
    },
    'app.mjs': `const apps = { ${apps.join(',\n')} }\nexport default (request, world) => apps[request.case_id](request, world)`,
  }).passband(['run'])
  expect(job.code, job.log).toBe(1)
})

test.each(Object.keys(RELATIONS))('%s catches the defect, and only the defect', (name) => {
  const outcomes = (kind) => job.result.cases.find(({ id }) => id === `${name}-${kind}`).properties[name]
  expect([outcomes('sound').outcomes, outcomes('faulty').outcomes], outcomes('sound').finding?.evidence).toEqual([
    'pp',
    'ff',
  ])
})

test('follow-ups are no runs, and a violation shows both sides', () => {
  expect(job.result.runs).toBe(40)
  const { finding } = job.result.cases.find(({ id }) => id === 'shuffle_context-faulty').properties.shuffle_context
  expect([finding.excerpt.output, finding.follow_up.output, finding.evidence]).toEqual([
    'The page says this: Refunds: 30 days.',
    'The page says this: Shipping: 4 days.',
    'After the change, the run lost `30 days` and gained `4 days`.',
  ])
  expect(finding.follow_up.context).toEqual(expect.arrayContaining(finding.excerpt.context))
  expect(finding.follow_up.context).not.toEqual(finding.excerpt.context)
})

test.each([
  [{ replace_in_context: { from: '45 days', to: '1 day' } }, /changed nothing/],
  [{ shuffle_context: true }, /changed nothing/],
  [{ reorder_turns: true }, /changed nothing/],
  [{ remove_tool: 'absent' }, /no simulated tool/],
  [{ remove_evidence: { documents: 'absent' } }, /no document/],
  [{ lower_rights: { field: 'input.rol', to: 'guest' } }, /has no `input.rol`/],
  [{ paraphrase: { file: 'absent.json' } }, /passband paraphrase/],
])('%j is an error where it cannot change the case', (change, error) => {
  expect(applyChange(aCase({ context: context.slice(0, 1) }), change, { seed: 1, suite: aSuite() })).toEqual({
    error: expect.stringMatching(error),
  })
})

test.each([
  ['30 days', '$& days', '130 days, 1.30 days or 30 days', '130 days, 1.30 days or $& days'],
  ['€49', '€65', '€490 or €49.00', '€490 or €65.00'],
])('replacing %s cuts no number in two', (from, to, text, changed) => {
  const testCase = aCase({ context: [{ id: 'a', text }] })
  expect(applyChange(testCase, { replace_in_context: { from, to } }, { seed: 1, suite: aSuite() })).toMatchObject({
    case: { context: [{ text: changed }] },
  })
})

test('a shuffle keeps the documents, follows the seed, and is never the original order', () => {
  const shuffles = fc.property(fc.nat(), fc.integer({ min: 2, max: 5 }), (seed, count) => {
    const documents = Array.from({ length: count }, (_, at) => ({ id: `d${at}`, text: '' }))
    const shuffle = () =>
      (applyChange(aCase({ context: documents }), { shuffle_context: true }, { seed, suite: aSuite() }) as any).case
        .context
    expect(shuffle()).toEqual(shuffle())
    expect(shuffle()).not.toEqual(documents)
    expect(shuffle().toSorted((a, b) => a.id.localeCompare(b.id))).toEqual(documents)
  })
  fc.assert(shuffles, { seed: 1 })
})

test.each([
  ['http', { url: 'u' }, { shuffle_context: true }, true],
  ['http', { url: 'u', body: { q: '{{ input.message }}' } }, { shuffle_context: true }, false],
  ['http', { url: 'u', body: { q: '{{ context.map(d, d.text) }}' } }, { shuffle_context: true }, true],
  ['http', { url: 'u', body: '{{ request }}' }, { shuffle_context: true }, true],
  ['http', { url: 'u', body: '{{ message }}' }, { paraphrase: 'Other' }, true],
  ['http', { url: 'u', body: '{{ input.message }}' }, { lower_rights: { field: 'input.role', to: 'x' } }, false],
  ['http', { url: 'u', method: 'GET', headers: { l: '{{ environment.vars.locale }}' } }, { change_locale: 'de' }, true],
  ['model', { name: 'm' }, { shuffle_context: true }, true],
  ['model', { name: 'm' }, { paraphrase: 'Other' }, true],
  ['model', { name: 'm' }, { change_locale: 'de' }, false],
])('the %s target %j is reached by %j: %s', (kind, options, change, isReached) => {
  const target = { ...aCase().target, kind, options }
  const testCase = aCase({ target, context, input: { message: 'How long?', role: 'staff' } })
  const changed = applyChange(testCase, change, { seed: 1, suite: aSuite() })
  expect('error' in changed && changed.error).toEqual(!isReached && expect.stringContaining('that the target is sent'))
})

test("a file's name is not the wording", () => {
  const input = { ask: 'Total?', invoice: { $file: 'invoices/march.pdf' } }
  expect(applyChange(aCase({ input }), { paraphrase: 'Sum?' }, { seed: 1, suite: aSuite() })).toMatchObject({
    case: { input: { ...input, ask: 'Sum?' } },
  })
})

test('a run whose last tool was taken away still has a trace', async () => {
  const { code, log } = await project({
    'passband.yml': {
      target: { module: 'app.mjs' },
      cases: [{ id: 'a', input: 1, ...lookup }],
      relations: [invariant('calm', 'tool_budget', { change: { remove_tool: 'policy' }, max: 0 })],
    },
    'app.mjs': `export default () => 'Hello.'`,
  }).passband(['run'])
  expect(code, log).toBe(0)
})

test('follow-ups with other tools or variables are recorded and replayed apart from the runs', async () => {
  const days = (value, change?) => ({ path: 'output.days', value, change })
  const suite = (to) => ({
    target: { module: 'app.mjs' },
    sampling_policy: exactly(3),
    environment: { mode: 'replay_dependencies', recording: 'world.json' },
    tools: { policy: { result: { days: 30 }, when: [{ args: { locale: 'de' }, result: { days: 7 } }] } },
    cases: [{ id: 'a', input: 1 }],
    required_properties: [invariant('usual', 'equals', days(30))],
    relations: [
      invariant('replaced', 'equals', days(to, { replace_in_tools: { from: 30, to } })),
      invariant('removed', 'equals', days(0, { remove_tool: 'policy' })),
      invariant('german', 'equals', days(7, { change_locale: 'de' })),
    ],
  })
  const { passband, write } = project({
    'passband.yml': suite(14),
    'app.mjs': `export default async ({ environment }, world) =>
      ({ output: await world.tool('policy', environment.vars ?? {}).catch(() => ({ days: 0 })) })`,
  })
  for (const args of [['run', '--record'], ['run']]) {
    const { code, log } = await passband(args)
    expect(code, log).toBe(0)
  }
  write({ 'passband.yml': suite(21) })
  const unrecorded = await passband(['run'])
  expect([unrecorded.code, unrecorded.log]).toEqual([3, expect.stringContaining('--record')])
})
