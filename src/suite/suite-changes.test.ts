import { folder } from '#testing/files'
import { testHost } from '#testing/host'
import { invariant, rated } from '#testing/project'
import { describe, expect, test } from 'vitest'
import { loadSuite } from './load-suite.ts'
import { snapshotOf } from './snapshot.ts'
import { suiteChanges } from './suite-changes.ts'

const CORRECT = rated('correct', 'equals', { value: true })
const [A, B] = [
  { id: 'a', input: 1, slices: ['x'] },
  { id: 'b', input: 2, slices: ['x', 'y'] },
]

const TALK = { cases: [{ id: 'a', turns: ['Hello', 'Bye'] }] }

function load(suite: object, env = {}) {
  const written = { target: { module: 'app.mjs' }, cases: [A, B], required_properties: [CORRECT], ...suite }
  return loadSuite('passband.yml', testHost({ cwd: folder({ 'app.mjs': '', 'passband.yml': written }), env }))
}

const changes = async (before: object, after: object) => suiteChanges(snapshotOf(await load(before)), await load(after))
const told = async (before: object, after: object) =>
  (await changes(before, after)).map(({ weakens, kind, message }) => `${weakens ? '!' : ' '}${kind}: ${message}`)

const required = (oracle: string, more: object) => ({ trace_constraints: [invariant('p', oracle, more)] })
const forbidden = (oracle: string, more: object) => ({ forbidden_properties: [invariant('p', oracle, more)] })
const guard = (more: object = {}) => required('contains', { value: 'x', ...more })
const first = (more: object) => ({ cases: [{ ...A, ...more }, B] })
const waived = (more: object = {}) => ({
  ...guard(),
  waivers: [{ property: 'p', case_id: 'a', reason: 'known', until: '2030-01-01', ...more }],
})
const tolerance = (reason: string) => ({ tolerance: { kind: 'business', reason } })

describe('each weakening is called out once', () => {
  test.each<[object, object, string]>([
    [{}, { cases: [B] }, 'case_removed: The case `a` was removed.'],
    [guard(), {}, 'property_removed: `p` was removed.'],
    [first(guard()), {}, 'property_removed: In `a`, `p` was removed.'],
    [guard(), guard({ slices: ['y'] }), 'property_narrowed: In `a`, `p` no longer applies.'],
    [
      guard(),
      guard({ severity: 'distributional' }),
      'severity_lowered: `p` was lowered from blocking to distributional.',
    ],
    [guard(), { ...guard(), ...first(guard({ enforce: false })) }, 'enforce_off: In `a`, `p` is no longer enforced.'],
    [
      { ...TALK, ...guard() },
      { ...TALK, ...guard({ turn: 'last' }) },
      'turns_narrowed: `p` now looks only at the last turn.',
    ],
    [guard({ turn: 'each' }), guard(), 'turns_narrowed: `p` now looks only at the last turn.'],
    [
      required('recall', { documents: 'd' }),
      required('recall', { documents: 'd', min: 0.5 }),
      'bound_widened: `p` lets more pass: `min` went from 1 to 0.5.',
    ],
    [guard(), guard({ ignore_case: true }), 'option_loosened: `p` lets more pass: `ignore_case` was switched on.'],
    [guard(), forbidden('contains', { value: 'x' }), 'property_inverted: `p` is now forbidden, and was required.'],
    [
      required('range', { max: 5 }),
      required('range', { max: 50 }),
      'bound_widened: `p` lets more pass: `max` went from 5 to 50.',
    ],
    [required('range', { min: 1, max: 5 }), required('range', { max: 5 }), 'bound_widened: `p` lost its `min` of 1.'],
    [
      forbidden('range', { min: 5 }),
      forbidden('range', { min: 9 }),
      'bound_widened: `p` lets more pass: `min` went from 5 to 9.',
    ],
    [
      required('range', { max: 5, ...tolerance('old') }),
      required('range', { max: 6, ...tolerance('old') }),
      'bound_widened: `p` lets more pass: `max` went from 5 to 6.',
    ],
    [
      required('equals', { value: 'a' }),
      required('one_of', { values: ['a', 'b'] }),
      'allowed_set_grown: `p` now allows `b` in `values`.',
    ],
    [
      required('tools_within', { tools: ['a'] }),
      required('tools_within', { tools: ['a', 'b'] }),
      'allowed_set_grown: `p` now allows `b` in `tools`.',
    ],
    [
      forbidden('tool_called', { tool: ['a', 'b'] }),
      forbidden('tool_called', { tool: 'a' }),
      'checked_set_shrunk: `p` no longer checks `b` in `tool`.',
    ],
    [
      required('tool_budget', { max: 1 }),
      required('tool_budget', { max: 1, tool: 'a' }),
      'checked_set_shrunk: `p` now limits `tool` to `a`.',
    ],
    [
      required('tool_args', { args: { a: 1, b: 1 } }),
      required('tool_args', { args: { a: 1 } }),
      'checked_set_shrunk: `p` no longer checks `b` in `args`.',
    ],
    [
      required('json_schema', { schema: { properties: { max: { maximum: 1 } } } }),
      required('json_schema', { schema: { properties: { max: { maximum: 2 } } } }),
      'bound_widened: `p` lets more pass: `schema.properties.max.maximum` went from 1 to 2.',
    ],
    [
      { required_properties: [{ ...CORRECT, require: '9/10' }] },
      { required_properties: [{ ...CORRECT, require: '80%' }] },
      'floor_lowered: `correct` had its floor lowered from `9/10` to `80%`.',
    ],
    [
      forbidden('pii', {}),
      forbidden('pii', { allow: ['a@example.com'] }),
      'allowed_set_grown: `p` now allows `a@example.com` in `allow`.',
    ],
    [
      required('transitions', { allowed: { open: ['paid'] } }),
      required('transitions', { allowed: { open: ['paid', 'refunded'] } }),
      'allowed_set_grown: `p` now allows `refunded` in `allowed.open`.',
    ],
    [guard(), waived(), 'waiver_added: A waiver of `p` in `a` was added, until 2030-01-01: `known`.'],
    [
      waived(),
      waived({ case_id: undefined }),
      'waiver_added: A waiver of `p` in every case was added, until 2030-01-01: `known`.',
    ],
    [
      waived(),
      waived({ until: '2031-01-01' }),
      'waiver_extended: A waiver of `p` in `a` was extended from 2030-01-01 to 2031-01-01: `known`.',
    ],
    [{}, { ignore: ['src/**'] }, 'selection_narrowed: A change in `src/**` selects nothing now.'],
    [{}, { scope: ['app/**'] }, 'selection_narrowed: A change outside `app/**` selects nothing now.'],
    [
      {},
      { select: [{ paths: ['kb/**'], slices: ['y'] }] },
      'selection_narrowed: A change in `kb/**` no longer selects 1 case (`a`).',
    ],
    [
      {},
      first({ paths: ['kb/*.{md,txt}'] }),
      'selection_narrowed: A change in `kb/*.{md,txt}` no longer selects 1 case (`b`).',
    ],
    [{ always: ['y'] }, {}, 'selection_narrowed: The slice `y` no longer runs on every change.'],
    [
      {},
      first({ tier: 'scheduled' }),
      'selection_narrowed: The case `a` moved to the tier `scheduled`, which pull requests do not run.',
    ],
    [{}, first({ slices: [] }), 'slice_removed: The case `a` left the slice `x`.'],
    [first({ on_regression: 'block' }), {}, 'gate_loosened: The case `a` lost `on_regression: block`.'],
    [{}, { gate: { alpha: 0.001 } }, 'gate_loosened: `gate.alpha` went from 0.01 to 0.001.'],
    [{}, { gate: { regressions: 'warn' } }, 'gate_loosened: `gate.regressions` went from `block` to `warn`.'],
    [{ gate: { floors: { x: 0.9 } } }, {}, 'gate_loosened: `gate.floors.x` went from 0.9 to none.'],
    [{}, { gate: { recheck: { runs: 1 } } }, 'gate_loosened: `gate.recheck` went from off to 1 run a case.'],
    [{}, { budget: { usd: 1 } }, 'gate_loosened: `budget.usd` went from none to 1.'],
    [{}, { sampling_policy: { runs: 1 } }, 'runs_lowered: 2 cases (`a`, `b`) got fewer runs: `runs` from 2 to 1.'],
    [
      {},
      { gateway: { script: ['Hi'] } },
      'no_longer_live: 2 cases (`a`, `b`) went from live runs to recorded or scripted ones.',
    ],
  ])('%j to %j', async (before, after, expected) => {
    expect((await told(before, after)).filter((line) => line.startsWith('!'))).toEqual([`!${expected}`])
  })

  test("a bound that a case's data widens", async () => {
    const suite = (most: number) => ({
      ...required('range', { max: '{{ expected.most }}' }),
      cases: [{ ...A, expected: { most } }],
    })
    expect((await changes(suite(5), suite(9)))[0]).toMatchObject({
      kind: 'bound_widened',
      case_id: 'a',
      property: 'p',
      weakens: true,
    })
  })
})

describe('other changes are told, and do not weaken', () => {
  const judged = (model: string) => ({
    models: { judge: { provider: 'openai', model } },
    claims: { tone: { ask: 'What is the tone?' } },
    ...required('equals', { path: 'claims.tone', value: 'kind' }),
  })
  test.each<[object, object, string]>([
    [{ cases: [B] }, {}, 'case_added'],
    [{}, first({ id: 'renamed' }), 'case_renamed'],
    [{}, first({ input: 9 }), 'case_redefined'],
    [{}, first({ expected: 9 }), 'expected_changed'],
    [{}, first({ slices: ['z'] }), 'slices_changed'],
    [{}, guard(), 'property_added'],
    [guard(), guard({ value: 'y' }), 'property_redefined'],
    [required('range', { max: 5 }), required('range', { max: 4 }), 'property_redefined'],
    [forbidden('one_of', { values: [1] }), forbidden('one_of', { values: [1, 2] }), 'property_redefined'],
    [required('range', { max: 5 }), required('range', { max: 6, ...tolerance('measured') }), 'bound_widened'],
    [guard({ enforce: false }), guard(), 'enforce_on'],
    [judged('one'), judged('two'), 'judge_changed'],
    [waived(), guard(), 'waiver_removed'],
    [{}, { gate: { cases: 'block' } }, 'gate_tightened'],
  ])('%j to %j', async (before, after, kind) => {
    expect(await changes(before, after)).toMatchObject([{ kind, weakens: false }])
  })
})

test.each<[object, object]>([
  [waived(), waived()],
  [{}, { cases: [B, A], environment: { model: 'new' } }],
  [
    guard(),
    {
      cases: [
        { ...A, ...guard() },
        { ...B, ...guard() },
      ],
    },
  ],
  [{ ignore: ['docs/**'] }, { ignore: ['docs/**', 'docs/old/**'] }],
  [{ select: [{ paths: ['kb/**'], slices: ['y'] }] }, {}],
])('nothing is told of %j to %j', async (before, after) => {
  expect(await changes(before, after)).toEqual([])
})

test('a snapshot is small, and holds no input and no secret', async () => {
  const cases = Array.from({ length: 1000 }, (_, i) => ({ id: `c${i}`, input: `private ${i}`, slices: [`s${i % 5}`] }))
  const suite = await load({ cases, ...forbidden('contains', { value: 'open sesame' }) }, { DOOR_KEY: 'open sesame' })
  const text = JSON.stringify(snapshotOf(suite))
  expect(text.length).toBeLessThan(30_000)
  expect(text).not.toMatch(/private|sesame/)
})

describe('another spelling of the same suite', () => {
  const hashes = async (suite: object) => (await load(suite)).cases.map((one) => [one.hash, one.property_hashes])
  const claim = (more: object) => ({ claims: { c: { fact: 'money', ...more } }, ...guard({ path: 'claims.c' }) })
  const machine = (state: object) => required('tool_states', { initial: 's', states: { s: state } })

  test.each<[object, object]>([
    [guard(), guard({ path: 'output', ignore_case: false, turn: 'last', enforce: true })],
    [
      { ...TALK, ...guard() },
      { ...TALK, ...guard({ turn: 'each' }) },
    ],
    [{}, first({ context: [], tools: {} })],
    [required('tool_called', { tool: 't' }), required('tool_called', { tool: ['t'] })],
    [machine({}), machine({ allow: [], next: {} })],
    [claim({ near: 'fee' }), claim({ near: ['fee'], path: 'output', pick: 'first' })],
    [{ tools: { t: { fault_at: 2 } } }, { tools: { t: { fault_at: [2] } } }],
    [{ gateway: { script: ['Hi'] } }, { gateway: { script: [{ text: 'Hi', times: 1 }] } }],
  ])('keeps the comparison and is no change: %j, %j', async (before, after) => {
    expect(await hashes(after)).toEqual(await hashes(before))
    expect(await changes(before, after)).toEqual([])
  })

  test.each<[object, object]>([
    [guard(), guard({ turn: 'each' })],
    [
      { ...TALK, ...guard() },
      { ...TALK, ...guard({ turn: 'last' }) },
    ],
    [required('equals', { value: 'a' }), required('equals', { value: ['a'] })],
    [required('tool_called', { tool: 't', args: { a: 1 } }), required('tool_called', { tool: 't', args: { a: [1] } })],
    [{ tools: { t: { result: 1 } } }, { tools: { t: { result: [1] } } }],
  ])('is not one that only looks alike: %j, %j', async (before, after) => {
    expect(await hashes(after)).not.toEqual(await hashes(before))
    expect(await changes(before, after)).not.toEqual([])
  })
})

test('the stored form does not change within a format', async () => {
  const stored = JSON.stringify(snapshotOf(await load(waived())), null, 1)
  await expect(stored).toMatchFileSnapshot('__snapshots__/suite-format-1.json')
})

test('a snapshot that cannot be read is said to be so', async () => {
  const suite = await load({})
  for (const snapshot of [null, { format: 2 }, { ...(snapshotOf(suite) as object), profiles: [] }]) {
    expect(suiteChanges(snapshot, suite)).toMatchObject([{ kind: 'not_compared' }])
  }
})
