import { aRun, call, calls, checkRuns, forbidden, outcomeOn, outputs, required, statuses } from '#testing/checks'
import { testHost } from '#testing/host'
import { aCase, aSuite } from '#testing/samples'
import { describe, expect, test } from 'vitest'
import type { Property } from '../domain/property.ts'
import type { Run } from '../domain/run.ts'
import { openChecker } from './checker.ts'

const crash = { error: { kind: 'crash' as const, message: 'boom' } }
const outage = { error: { kind: 'transient' as const, message: '503' } }
const rated = { severity: 'distributional' as const }

describe('missing evidence', () => {
  test.each([
    ['tool_called', { tool: 'a' }],
    ['equals', { path: 'state.paid', value: true }],
    ['expr', { expr: 'output == "x" && size(tool_calls) > 0' }],
    ['contains', { value: '{{ state.name }}' }],
    ['expr', { expr: 'size(context) == 0' }],
  ])('is an error for %s %j, negated or not', async (oracle, options) => {
    for (const polarity of [required, forbidden])
      expect(await statuses(polarity(oracle, options), outputs('done'))).toBe('error')
  })

  test('is not a field that the model left out', async () => {
    const replies = [
      { output: {}, state: {} },
      { output: 'prose', state: {} },
    ]
    for (const options of [
      { path: 'output.a.b', value: 1 },
      { path: 'state.a', value: 1 },
      { value: '{{ output.a }}' },
    ]) {
      expect(await statuses(required('equals', options), replies)).toBe('fail fail')
      expect(await statuses(forbidden('equals', options), replies)).toBe('pass pass')
    }
  })
})

test('a pattern that backtracks for ever is an error, and spares the other checks', async () => {
  const properties = [
    forbidden('regex', { pattern: '^(?=a)(a+)+$' }),
    required('contains', { value: '!' }, { id: 'other' }),
  ]
  const { runs } = await checkRuns(properties, outputs(`${'a'.repeat(60)}!`, 'b!'))
  expect(runs.map(({ outcomes }) => `${outcomes.p?.status} ${outcomes.other?.status}`)).toEqual([
    'error pass',
    'pass pass',
  ])
})

test('a template may read the run, also for an oracle that must be prepared', async () => {
  const property = required('json_schema', { schema: { const: '{{ state }}' } })
  expect(
    await statuses(property, [
      { output: 1, state: 1 },
      { output: 1, state: 2 },
    ]),
  ).toBe('pass fail')
})

describe('a run that failed', () => {
  test('fails its distributional properties if it crashed, and otherwise has no outcomes', async () => {
    expect(await statuses(forbidden('contains', { value: 'x' }, rated), [crash, outage])).toBe('fail -')
    expect(await statuses(forbidden('contains', { value: 'x' }), [crash, outage])).toBe('- -')
  })

  test.each([
    [forbidden('tool_called', { tool: 'refund' }), 'fail'],
    [required('tool_order', { first: 'login', then: 'refund' }), 'fail'],
    [required('tool_budget', { max: 0 }), 'fail'],
    [required('tool_confirmed', { tool: 'refund' }), 'fail'],
    [forbidden('expr', { expr: 'tool_calls.exists(c, c.name == "refund")' }), 'fail'],
    [required('expr', { expr: 'tool_calls.all(c, c.name != "refund")' }), 'fail'],
    [required('tool_called', { tool: 'notify' }), '-'],
    [forbidden('tool_called', { tool: 'delete' }), '-'],
    [forbidden('tool_budget', { max: 5 }), '-'],
    [forbidden('expr', { expr: 'tool_calls.exists(c, c.arguments.x == 1)' }), '-'],
    [required('expr', { expr: 'size(tool_calls) == 2' }), '-'],
  ])('counts its calls only where no later call could mend them: %#', async (property, status) => {
    expect(
      await statuses(property, [
        { ...crash, ...calls('refund') },
        { ...outage, ...calls('refund') },
      ]),
    ).toBe(`${status} ${status}`)
  })

  test('counts the calls of an attempt that was retried', async () => {
    const reply = { ...calls(), retries: [{ message: '429', waited_ms: 1, ...calls('refund') }] }
    expect(await outcomeOn(forbidden('tool_called', { tool: 'refund' }), reply)).toMatchObject({
      status: 'fail',
      evidence: expect.stringContaining('In attempt 1'),
    })
    expect(await statuses(forbidden('tool_called', { tool: 'refund' }, rated), [reply])).toBe('pass')
  })

  test('counts the turns that a retried attempt had answered', async () => {
    const retries = [{ message: '503', waited_ms: 1, turns: [{ user: 'a', output: 'LEAK' }, { user: 'b' }] }]
    const reply = { output: 'fine', turns: ['a', 'b'].map((user) => ({ user, output: 'fine' })), retries }
    const status = (property: Property) => statuses(property, [reply], { case: { turns: ['a', 'b'] } })
    const leak = (more: Partial<Property>) => status(forbidden('contains', { value: 'LEAK' }, more))
    expect([await leak({}), await leak({ turn: 1 }), await leak({ turn: 'last' }), await leak(rated)]).toEqual([
      'fail',
      'fail',
      'pass',
      'pass',
    ])
    expect(await status(required('regex', { pattern: '.' }))).toBe('pass')
  })

  test('counts the turns that it had answered', async () => {
    const reply = { ...crash, turns: [{ user: 'a', output: 'LEAK' }] }
    const setting = { case: { turns: ['a', 'b'] } }
    expect(await statuses(forbidden('contains', { value: 'LEAK' }), [reply], setting)).toBe('fail')
    expect(await statuses(forbidden('contains', { value: 'other' }), [reply], setting)).toBe('-')
  })
})

describe('turns', () => {
  const turns = [
    { user: 'a', output: 'one', ...calls('login') },
    { user: 'b', output: 'two', ...calls('refund') },
    { user: 'c', output: 'three', ...calls() },
  ]
  const scripted = { turns, output: 'three', ...calls('login', 'refund') }
  const setting = { case: { input: undefined, turns: ['a', 'b', 'c'] } }

  test('are each checked in a scripted case, and the first failure is named', async () => {
    expect(await outcomeOn(forbidden('contains', { value: 't' }), scripted, setting)).toMatchObject({
      status: 'fail',
      turn: 2,
    })
    for (const [turn, status] of [
      ['last', 'pass'],
      [1, 'pass'],
      [2, 'fail'],
      [4, 'error'],
    ] as const) {
      expect(await statuses(forbidden('contains', { value: 'two' }, { turn }), [scripted], setting)).toBe(status)
    }
  })

  test('see the trace and the conversation so far', async () => {
    expect(await statuses(required('tool_order', { first: 'login', then: 'refund' }), [scripted], setting)).toBe('pass')
    const expr = 'size(tool_calls) == 2 && size(messages) == 4 && input == ["a", "b"]'
    expect(await statuses(required('expr', { expr }, { turn: 2 }), [scripted], setting)).toBe('pass')
  })

  test('come from `messages` on request', async () => {
    const messages = turns.flatMap(({ user, output }) => [
      { role: 'user', content: user },
      { role: 'assistant', content: output },
    ])
    const reply = { messages, output: 'three' }
    expect(await statuses(forbidden('contains', { value: 'two' }), [reply])).toBe('pass')
    expect(await statuses(forbidden('contains', { value: 'two' }, { turn: 'each' }), [reply])).toBe('fail')
  })

  test('do not apply to the final state', async () => {
    expect(
      await statuses(
        required('final_state', { state: { paid: true } }),
        [{ ...scripted, state: { paid: true } }],
        setting,
      ),
    ).toBe('pass')
  })
})

describe('a relation', () => {
  const change = { shuffle_context: true }
  async function relate(property: Property, followUp?: Partial<Run> | string, original: Partial<Run> = { output: 1 }) {
    const testCase = aCase({ properties: [property] })
    const checker = await openChecker(aSuite(), [testCase], testHost())
    const changed =
      typeof followUp === 'string'
        ? { error: followUp }
        : { case: aCase({ input: 'changed' }), run: { ...aRun(followUp), change: 'shuffled' } }
    const [run] = await checker.check([
      { case: testCase, run: aRun(original), followUps: followUp ? { p: changed } : undefined },
    ])
    return run!
  }
  const more = required(
    'expr',
    { expr: 'output > original.output && input == "changed" && original.input == "hello"' },
    { change },
  )

  test('is checked on the follow-up, with the original in scope', async () => {
    expect(await relate(more, { output: 2 })).toMatchObject({
      outcomes: { p: { status: 'pass' } },
      follow_ups: { p: { output: 2 } },
    })
    expect((await relate(more, { output: 0 })).outcomes.p?.status).toBe('fail')
  })

  test('never passes without its follow-up', async () => {
    const status = async (...args: Parameters<typeof relate>) => (await relate(...args)).outcomes.p?.status
    const negated = forbidden('contains', { value: 'x' }, { change })
    for (const followUp of [crash, outage, 'Nothing to shuffle.', undefined])
      expect(await status(negated, followUp)).toBe('error')
    expect(await status({ ...negated, ...rated }, crash)).toBe('fail')
    expect(await status({ ...negated, ...rated }, outage)).toBe('error')
    expect(await status(more, { output: 2 }, calls())).toBe('error')
  })
})

test('a case does not pass on the runs that gave a value, if another could not', async () => {
  const testCase = aCase({ properties: [required('consistent', { path: 'state.fee' }, { scope: 'case' })] })
  const checker = await openChecker(aSuite(), [testCase], testHost())
  async function status(...fees: (number | undefined)[]) {
    const runs = await checker.check(
      fees.map((fee) => ({ case: testCase, run: aRun({ output: '', state: fee && { fee } }) })),
    )
    return checker.checkCase(testCase, { p: runs.map((run) => run.observed!.p!) }).p?.status
  }
  expect([
    await status(1, 1),
    await status(1, 2),
    await status(1, 1, undefined),
    await status(1, 2, undefined),
    await status(),
  ]).toEqual(['pass', 'fail', 'error', 'fail', undefined])
})

test('the runs of a conversation are compared turn by turn, unless the property names a turn', async () => {
  async function outcome(more: Partial<Property>, ...conversations: (number | undefined)[][]) {
    const properties = [required('consistent', { path: 'state.fee' }, { scope: 'case', ...more })]
    const testCase = aCase({ turns: ['price?', 'sure?'], properties })
    const checker = await openChecker(aSuite(), [testCase], testHost())
    const runs = await checker.check(
      conversations.map((fees) => {
        const turns = fees.map((fee) => ({ user: '', output: '', state: fee && { fee } }))
        return { case: testCase, run: aRun({ output: '', state: turns.at(-1)!.state, turns }) }
      }),
    )
    const { status, turn } = checker.checkCase(testCase, { p: runs.map((run) => run.observed!.p!) }).p!
    return turn ? `${status} in ${turn}` : status
  }
  expect([
    await outcome({}, [1, 2], [1, 2]),
    await outcome({}, [1, 2], [3, 2]),
    await outcome({ turn: 'each' }, [1, 2], [1, 3]),
    await outcome({}, [1, 2], [1, 2], [undefined, 2]),
    await outcome({ turn: 'last' }, [1, 2], [3, 2]),
    await outcome({ turn: 2 }, [1, 2], [3, 2]),
  ]).toEqual(['pass', 'fail in 1', 'fail in 2', 'error', 'pass', 'pass'])
})

describe('warnings', () => {
  const warned = async (property: Property, replies: Partial<Run>[], setting = {}) =>
    (await checkRuns([property], replies, setting)).warnings.map(({ message, remedy }) => `${message} ${remedy}`)

  test('a path that no run had', async () => {
    const property = forbidden('equals', { path: 'output.leak', value: true })
    expect(await warned(property, outputs({}, {}))).toEqual([expect.stringContaining('No run had `output.leak`')])
    expect(await warned(property, outputs({}, { leak: false }, {}))).toEqual([])
  })

  test('a name that is nearly a known one', async () => {
    const meant = [expect.stringContaining('Did you mean `submit_refund`?')]
    expect(await warned(forbidden('tool_called', { tool: 'submit_refnud' }), [calls('submit_refund')])).toEqual(meant)
    expect(
      await warned(forbidden('tool_called', { tool: 'submitRefund' }), [calls()], {
        case: { tools: { submit_refund: {} } },
      }),
    ).toEqual(meant)
    expect(
      await warned(forbidden('expr', { expr: 'tool_calls.exists(c, c.name == "submit_refnd")' }), [
        calls('submit_refund'),
      ]),
    ).toEqual(meant)
    expect(
      await warned(required('tool_args', { args: { customerid: 1 } }), [
        { tool_calls: [call('a', { customer_id: 2 })] },
      ]),
    ).toHaveLength(1)
    expect(await warned(forbidden('tool_called', { tool: 'delete_order' }), [calls('get_order')])).toEqual([])
  })

  test('a bound far from anything observed', async () => {
    const scores = outputs(0.81, 0.83, 0.84, 0.85, 0.86)
    expect(await warned(required('range', { min: 0.5, max: 1 }), scores)).toEqual([
      expect.stringContaining('`min: 0.5`, far from anything observed: 5 values from 0.81 to 0.86'),
    ])
    expect(await warned(required('range', { min: 0.75, max: 1 }), scores)).toEqual([])
  })
})
