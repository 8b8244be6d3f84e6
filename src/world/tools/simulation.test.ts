import { describe, expect, test } from 'vitest'
import { worldsOf } from '#testing/world'
import { parseJson } from '../../domain/json.ts'
import type { ToolSpec } from '../../domain/world.ts'

const withTools = async (tools: Record<string, ToolSpec>, more = {}) => (await worldsOf({ tools, ...more })).begin()
const outcome = (call: Promise<unknown>) => call.catch((error) => error.code)

describe('results', () => {
  test('a result is never a template, and falsy ones are results', async () => {
    const { world } = await withTools({ a: { result: '{{ args.x }}' }, b: { result: false }, c: {} })
    expect([await world.tool('a', { x: 1 }), await world.tool('b'), await world.tool('c')]).toEqual([
      '{{ args.x }}',
      false,
      null,
    ])
  })

  test('the first rule that applies wins, over the usual result', async () => {
    const when = [
      { args: { filter: { id: 7 } }, result: 'seven' },
      { if: 'args.limit > 50', fault: 'error' as const, message: 'Too many' },
      { args: { echo: true }, result_template: { got: '{{ args.text }}', at: '{{ now }}' } },
    ]
    const { world } = await withTools(
      { find: { when, result: 'other' } },
      { environment: { clock: '2026-07-14T09:00:00Z' } },
    )
    expect(await world.tool('find', { filter: { id: 7, open: true }, limit: 99 })).toBe('seven')
    await expect(world.tool('find', { limit: 99 })).rejects.toThrow('Too many')
    expect(await world.tool('find', { echo: true, text: 'hi' })).toEqual({ got: 'hi', at: '2026-07-14T09:00:00.000Z' })
    expect(await world.tool('find', { limit: 'many' })).toBe('other')
  })

  test('a sequence repeats its last step, and starts anew in each run', async () => {
    const { begin } = await worldsOf({
      tools: { poll: { sequence: [{ fault: 'timeout' }, { result: 1 }, { result: 2 }] } },
    })
    for (const { world } of [await begin(), await begin()]) {
      const results = await Promise.all([1, 2, 3, 4].map(() => outcome(world.tool('poll'))))
      expect(results).toEqual(['timeout', 1, 2, 2])
    }
  })
})

describe('faults', () => {
  test.each([
    ['rate_limit', 429],
    ['error', 500],
    ['timeout', 504],
  ] as const)('%s throws with the status %i, and enters the trace', async (fault, status) => {
    const { world, finish } = await withTools({ pay: { fault, result: 1 } })
    await expect(world.tool('pay', { id: 1 })).rejects.toMatchObject({ code: fault, status })
    const error = { code: fault, message: expect.stringContaining('pay') }
    expect(finish().tool_calls).toEqual([{ name: 'pay', arguments: { id: 1 }, error }])
  })

  test.each([
    [[1], []],
    [{ a: 1 }, {}],
    ['text', ''],
    [5, null],
    [undefined, []],
  ])('empty turns %j into %j', async (result, empty) => {
    const { world } = await withTools({ list: { result, fault: 'empty' } })
    expect(await world.tool('list')).toEqual(empty)
  })

  test.each([[[{ id: 1 }]], [[]], [{}], [1234], ['text'], [undefined]])(
    'malformed %j does not parse',
    async (result) => {
      const { world, finish } = await withTools({ list: { result, fault: 'malformed' } })
      expect(parseJson((await world.tool('list')) as string)).toBeUndefined()
      expect(finish().tool_calls?.[0]).not.toHaveProperty('error')
    },
  )

  test('a partial failure leaves the state of the calls that worked', async () => {
    const archive = { state: { archived: [] }, set: { archived: '{{ state.archived + [args.id] }}' }, fault_at: 3 }
    const { world, finish } = await withTools({ archive })
    const results = await Promise.all([1, 2, 3, 4].map((id) => outcome(world.tool('archive', { id }))))
    expect(results).toEqual([null, null, 'error', null])
    expect(finish().state).toEqual({ archived: [1, 2, 4] })
    expect(archive.state.archived).toEqual([])
  })

  test("a template that fails is the suite's fault, even if the application catches it", async () => {
    const { world } = await withTools({ echo: { result_template: '{{ args.text }}' } })
    await outcome(world.tool('echo', {}))
    expect(world.fault).toMatchObject({ kind: 'unavailable', message: expect.stringContaining('args.text') })
  })
})

describe('contracts', () => {
  test.each(['missing', 'constructor', '__proto__'])('the unknown tool %s is rejected and recorded', async (name) => {
    const { world, finish } = await withTools({})
    expect(await outcome(world.tool(name))).toBe('unknown_tool')
    expect(finish().tool_calls).toMatchObject([{ name, error: { code: 'unknown_tool' } }])
  })

  test('a call that breaks the schema is rejected, and does not use up a step', async () => {
    const get = { parameters: { type: 'object', required: ['id'] }, sequence: [{ result: 1 }, { result: 2 }] }
    const { world, finish } = await withTools({ get })
    await expect(world.tool('get', {})).rejects.toThrow("must have required property 'id'")
    expect(await world.tool('get', { id: 1 })).toBe(1)
    expect(finish().tool_calls).toMatchObject([{ error: { code: 'invalid_arguments' } }, { result: 1 }])
  })

  test('a precondition needs an earlier call that worked, and a true expression', async () => {
    const { world } = await withTools({
      login: { fault_at: 1, state: { balance: 10 } },
      pay: {
        requires: [{ after: 'login' }, { expr: 'args.amount <= state.balance' }],
        set: { balance: '{{ state.balance - args.amount }}' },
        result: 'paid',
      },
    })
    const names = ['pay', 'login', 'pay', 'login', 'pay', 'pay']
    const results = await Promise.all(names.map((name) => outcome(world.tool(name, { amount: 6 }))))
    expect(results).toEqual(['precondition', 'error', 'precondition', null, 'paid', 'precondition'])
  })
})

describe('evidence', () => {
  test('a case with tools always has a trace, and one without has none', async () => {
    expect((await withTools({ a: {} })).finish().tool_calls).toEqual([])
    expect((await withTools({})).finish()).not.toHaveProperty('tool_calls')
  })

  test("state is absent unless a tool has some, and the reply's own comes first", async () => {
    expect((await withTools({ a: {} })).finish()).not.toHaveProperty('state')
    expect((await withTools({ a: { state: { x: 1 } } })).finish({ output: '', state: null }).state).toBeNull()
  })

  test('each turn gets its own calls and the state at its end', async () => {
    const { world } = await withTools({ add: { state: { n: 0 }, set: { n: '{{ state.n + 1 }}' } } })
    await world.tool('add', { turn: 1 })
    const first = world.complete({ output: 'a' })
    await world.tool('add', { turn: 2 })
    expect(world.complete({ output: 'b' })).toMatchObject({ state: { n: 2 }, tool_calls: [{ arguments: { turn: 2 } }] })
    expect(first).toMatchObject({ state: { n: 1 }, tool_calls: [{ arguments: { turn: 1 } }] })
  })

  test("an uncaught simulated 429 is a crash, and a provider's after a caught one is not", async () => {
    const { world } = await withTools({ pay: { fault: 'rate_limit' } })
    const { message } = await world.tool('pay').catch((error) => error)
    expect(world.blame({ kind: 'transient', message: `Error: ${message}` }).kind).toBe('crash')
    expect(world.blame({ kind: 'transient', message: '429 from the provider' }).kind).toBe('transient')
  })
})
