import { describe, expect, test } from 'vitest'
import { aPool, cases, fails, guard, kindsOf, passes, play, type Play, runsOf } from '#testing/gates'
import { aProperty } from '#testing/samples'
import type { Sample } from '../../domain/excerpt.ts'
import type { RunRecord } from '../../domain/run.ts'
import { oracleNamed } from '../../oracles/list.ts'

const healthy = () => passes(20)
const warningsOf = (job: Partial<Play>) =>
  play({ cases: cases(10), base: healthy, head: healthy, ...job }).decision.warnings
const kinds = (job: Partial<Play>) => kindsOf(warningsOf(job))
const withEach = (more: (index: number) => Partial<RunRecord>) => () =>
  runsOf(passes(20)).map((run, index) => ({ ...run, ...more(index) }))

describe('the baseline', () => {
  test('is thin under ten runs', () => {
    expect([kinds({ base: () => passes(9) }), kinds({ base: () => passes(10) })]).toEqual([['thin_baseline'], []])
  })

  test('is old after two weeks, unless a recheck guards against drift', () => {
    const base = aPool(cases(10), healthy)
    for (const pooled of base.cases.values()) pooled.updated_at = '2026-02-01T00:00:00Z'
    expect(warningsOf({ base })).toMatchObject([
      { message: expect.stringContaining('is 37 days old'), remedy: expect.stringContaining('then re-run') },
    ])
    expect(kinds({ base, suite: { gate: { recheck: { runs: 10 } } } })).toEqual([])
  })

  test("has another model's fingerprint only if the pool never saw this one, and the suite did not set it", () => {
    const base = withEach((i) => ({ fingerprint: { model: i % 2 ? 'm-2026-04-01' : 'm-2026-03-01', prompt: 'a' } }))
    const head = (model: string) => withEach(() => ({ fingerprint: { model, prompt: 'b' } }))
    expect([kinds({ base, head: head('m-2026-03-01') }), kinds({ base, head: head('m-2026-05-01') })]).toEqual([
      [],
      ['fingerprint_changed'],
    ])
    const { decision } = play({
      cases: cases(10, () => ({ environment: { model: 'm-2026-05-01' } })),
      base,
      head: head('m-2026-05-01'),
    })
    expect(kindsOf(decision.warnings)).toEqual(['model_changed'])
    expect(decision.environment_changes).toContainEqual({ name: 'prompt', baseline: 'a', current: 'b' })
  })

  test('is not doubted when the change takes another model, which is shown with its cost', () => {
    const side = (model: string, cost_usd: number) =>
      withEach(() => ({ fingerprint: { model }, metrics: { cost_usd } }))
    expect(warningsOf({ base: side('m-mini-0613', 0.01), head: side('m-0613', 0.03) })).toEqual([
      {
        kind: 'model_changed',
        message: 'The model changes from `m-mini-0613` to `m-0613`. A run cost $0.01, and now costs $0.03 (3×).',
      },
    ])
  })
})

test('a slice is called underpowered by the baseline job alone, and only when all of it ran', () => {
  const all = cases(12, (i) => ({ slices: [i === 0 ? 'tiny' : 'large'] }))
  const job = { cases: all, job: 'baseline', base: undefined } as const
  expect(warningsOf(job)).toMatchObject([{ kind: 'underpowered', message: expect.stringContaining('1 slice: `tiny`') }])
  const others = cases(30, (i) => ({ id: `other${i}`, slices: ['tiny'] }))
  expect([kinds({ cases: all }), kinds({ ...job, suite: { cases: [...all, ...others] } })]).toEqual([[], []])
})

test('a fixed defect that could never block alone is pointed out', () => {
  const all = cases(10, () => ({
    on_regression: 'block',
    sampling_policy: { runs: 2, max_runs: 2, baseline_runs: 20 },
  }))
  expect(kinds({ cases: all })).toContain('cannot_block_alone')
})

test('equal replies look cached only if they once varied, or the repeats come back at once', () => {
  const same = withEach(() => ({ metrics: { output_chars: 80, latency_ms: 900 } }))
  const varied = withEach((i) => ({ metrics: { output_chars: 70 + i } }))
  const quick = withEach((i) => ({ metrics: { output_chars: 80, latency_ms: i === 0 ? 900 : 4 } }))
  expect([
    kinds({ base: same, head: same }),
    kinds({ base: varied, head: same }),
    kinds({ base: undefined, head: quick }),
  ]).toEqual([[], ['cached_runs'], ['cached_runs']])
})

test('properties that fail on the same runs are named, but not for crashes', () => {
  const all = cases(60, () => ({ properties: ['a', 'b', 'c'].map((id) => aProperty({ id })) }))
  const job = (first: string) => ({
    cases: all,
    base: undefined,
    head: (i: number) =>
      i < 6 ? { a: first, b: first, c: first === 'Cp' ? first : 'pf' } : { a: 'pp', b: 'pp', c: 'pp' },
  })
  expect(warningsOf(job('fp'))).toMatchObject([
    { kind: 'fail_together', message: expect.stringContaining('`a`, `b` always') },
  ])
  expect(kinds(job('Cp'))).toEqual(['errored_runs'])
})

test('a property that no run could have failed is named', () => {
  const job = (written: any, route: string[]) => {
    const property = { ...written, idle: oracleNamed(written.oracle)!.idle?.(written.options) }
    const head = () => runsOf({ guard: 'pp' }).map((run) => ({ ...run, route }))
    return warningsOf({ cases: cases(2, () => ({ properties: [guard(property)] })), base: undefined, head })
  }
  const order = { oracle: 'tool_order', options: { first: 'login', then: 'refund' } }
  expect(job(order, ['login'])).toMatchObject([
    { message: 'No run could have failed `guard` (no run called `refund`).' },
  ])
  expect(job(order, ['login', 'refund'])).toEqual([])
  expect(kindsOf(job({ oracle: 'regex', options: { pattern: '.*' } }, []))).toEqual(['could_not_fail'])
  expect(job({ oracle: 'tool_called', forbidden: true, options: { tool: 'refund' } }, [])).toEqual([])
})

describe('before and after', () => {
  function decide(after: Omit<Sample, 'passed'>, allowed = ['wording']) {
    const all = cases(10, () => ({ allowed_variation: allowed }))
    const base = aPool(all, healthy)
    for (const { samples } of base.cases.values())
      samples.push({ output: 'The fee is €49.', passed: true, route: ['fees'] })
    const { decision } = play({
      cases: all,
      base,
      head: () => fails(10),
      finish: ({ samples }) => samples.push({ ...after, passed: false }),
    })
    expect(decision.before_after).toHaveLength(3)
    return [decision.before_after[0]!.differs_in, decision.before_after[0]!.allowed, ...kindsOf(decision.warnings)]
  }

  test('tells wording from facts and tools', () => {
    expect(decide({ output: 'You would pay €49.', route: ['fees'] })).toEqual(['wording', true, 'failures_in_wording'])
    expect(decide({ output: 'You would pay €49.', route: ['fees'] }, [])).toEqual(['wording', false])
    expect(decide({ output: 'The fee is €59.', route: ['fees'] })).toEqual(['facts', false, 'failures_in_substance'])
    expect(decide({ output: 'The fee is €49.', route: [] })).toEqual(['tools', false, 'failures_in_substance'])
  })
})
