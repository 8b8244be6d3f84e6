import { checkRuns, forbidden, outputs, required, statuses } from '#testing/checks'
import { aSuite } from '#testing/samples'
import { listen, sendJson } from '#testing/server'
import { describe, expect, test } from 'vitest'
import { issuesOf } from '../../files/zod-issues.ts'
import { inspectClaims, inspectMetrics } from './inspect.ts'
import { claimsSchema } from './schema.ts'
import { takeClaim } from './take-claim.ts'

const reply =
  'Your plan costs €12 a month. The fee is €1,249.50, due in two weeks. Access ends on 2026-09-30. Ticket T-41, T-42.'

test.each([
  [{ fact: 'money' }, 12],
  [{ fact: 'money', near: ['Fee', 'charge'] }, 1249.5],
  [{ fact: 'money', pick: 'all' }, [12, 1249.5]],
  [{ fact: 'money', unit: 'USD' }, null],
  [{ fact: 'money', pattern: 'fee is (\\S+)' }, 1249.5],
  [{ fact: 'duration', unit: 'days' }, 14],
  [{ fact: 'date' }, '2026-09-30'],
  [{ fact: 'percent', type: 'boolean' }, false],
  [{ pattern: 't-\\d+', flags: 'i', pick: 'last' }, 'T-42'],
  [{ pattern: 'T-(\\d+)', type: 'integer' }, 41],
  [{ pattern: 'due in (\\w+ weeks)', type: 'number' }, 2],
  [{ pattern: 'refund' }, null],
] as const)('the claim %j is %j', (claim, value) => {
  expect(takeClaim(claim as never, reply)).toEqual(value)
})

test('expressions compare claims, and the run keeps them', async () => {
  const suite = { claims: { fee: { path: 'output.fee', type: 'number' }, paid: { path: 'state.paid' } } }
  const { runs } = await checkRuns([required('expr', { expr: 'claims.fee == 49' })], outputs({ fee: '49.00' }, {}), {
    suite,
  })
  expect(runs.map(({ claims, outcomes }) => [claims, outcomes.p?.status])).toEqual([
    [{ fee: 49 }, 'pass'],
    [{ fee: null }, 'fail'],
  ])
  expect(await statuses(forbidden('equals', { path: 'claims.paid', value: true }), outputs(''), { suite })).toBe(
    'error',
  )
})

test('metrics are numbers or categories, and absent where they cannot be had', async () => {
  const metrics = {
    lines: 'size(output.lines)',
    long: 'size(output) > 5',
    sorry: { pattern: 'sorry', flags: 'i' },
    ones: { pattern: '1', count: true },
    typo: 'output.lnies',
  }
  const replies = [
    { output: '{"lines":[1,1]}', usage: { input_tokens: 2, output_tokens: 3 }, latency_ms: 7, tool_calls: [] },
    { output: 'Sorry' },
  ]
  const { runs, warnings } = await checkRuns([], replies, { suite: { metrics } })
  expect(runs.map((run) => run.metrics)).toEqual([
    { output_chars: 15, tokens: 5, latency_ms: 7, tool_calls: 0, lines: 2, long: 'yes', sorry: 'no', ones: 2 },
    { output_chars: 5, long: 'no', sorry: 'yes', ones: 0 },
  ])
  expect(warnings.map(({ message }) => message)).toEqual(['No run gave a value for the metric `typo`.'])
})

describe('with a model', () => {
  async function model(content: string) {
    const asked: string[] = []
    const url = await listen((body, response) => {
      asked.push(body)
      const choices = [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content } }]
      sendJson(response, {
        id: 'c',
        created: 1,
        model: 'm',
        choices,
        usage: { prompt_tokens: 3, completion_tokens: 1 },
      })
    })
    return {
      asked,
      models: { judge: { provider: 'openai' as const, model: 'm', base_url: `${url}/v1`, api_key: 'unused' } },
    }
  }
  const claims = { days: { ask: 'How many days?', type: 'integer' } }
  const onDays = (id: string) => required('equals', { path: 'claims.days', value: 30 }, { id })

  test('a claim is extracted once for a run, and not for one that blocks already', async () => {
    const { asked, models } = await model('```json\n{"value": 30}\n```')
    const properties = [onDays('a'), onDays('b'), forbidden('contains', { value: 'LEAK' })]
    const { runs } = await checkRuns(properties, outputs('thirty days', 'LEAK'), {
      suite: { claims, models },
      blocksAlready: () => true,
    })
    expect(runs[0]).toMatchObject({
      claims: { days: 30 },
      outcomes: { a: { status: 'pass' }, b: { status: 'pass' } },
      check_usage: { input_tokens: 3 },
    })
    expect(Object.keys(runs[1]!.outcomes)).toEqual(['p'])
    expect(asked).toHaveLength(1)
  })

  test('a violation that may be excused saves no call', async () => {
    const { models } = await model('{"value": 30}')
    const { runs } = await checkRuns(
      [onDays('a'), forbidden('contains', { value: 'LEAK' })],
      outputs('LEAK in 30 days'),
      {
        suite: { claims, models },
        blocksAlready: () => false,
      },
    )
    expect(runs[0]!.outcomes.a?.status).toBe('pass')
  })

  test('an unusable answer is an error, even when negated', async () => {
    const { models } = await model('Hard to say.')
    expect(await statuses({ ...onDays('p'), forbidden: true }, outputs('x'), { suite: { claims, models } })).toBe(
      'error',
    )
  })

  test('a judge scores a metric on three levels', async () => {
    const { asked, models } = await model('{"value": "medium"}')
    const { runs } = await checkRuns([], outputs('x'), {
      suite: { models, metrics: { tone: { judge: 'How polite is it?' } } },
    })
    expect(runs[0]!.metrics.tone).toBe('medium')
    expect(asked[0]).toContain('How polite is it?')
  })
})

test.each([
  [{ fee: {} }, 'does not say where'],
  [{ fee: { path: 'output', near: 'fee' } }, 'no effect without `fact`'],
  [{ fee: { ask: 'Fee?', fact: 'money' } }, 'cannot be combined'],
  [{ fee: { pattern: '(' } }, 'not a JavaScript pattern'],
  [{ 'the-fee': { fact: 'money' } }, 'letters, digits'],
])('%j is refused', (claims, words) => {
  expect(issuesOf(claimsSchema, claims)).toMatchObject({ issues: [{ message: expect.stringContaining(words) }] })
})

test('names in claims and metrics must exist', () => {
  const suite = aSuite({ claims: { a: { path: 'outptu' }, b: { ask: 'B?' } } })
  expect(inspectClaims(suite).map(({ path }) => path)).toEqual([['a', 'path'], ['b']])
  expect(inspectMetrics({ tokens: '1', x: 'claims.c', y: 'claims.a' }, suite).map(({ path }) => path)).toEqual([
    ['tokens'],
    ['x'],
  ])
})
