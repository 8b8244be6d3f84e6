import { expect, test } from 'vitest'
import { aCaseRow, aSliceRow, blockedResult, cleanResult, counts } from '#testing/results'
import type { Shift } from '../../domain/decision.ts'
import type { Result } from '../../domain/result.ts'
import { digestOf } from '../digest.ts'
import { commandsFor } from './commands.ts'
import { cost, dollars, percent, rate } from './figures.ts'
import { headlineOf } from './headline.ts'
import { nextStep } from './next-step.ts'
import { shiftSentence } from './shifts.ts'

test('rounding never hides a failure, a success or a cost', () => {
  expect([1, 0.99999, 0.996, 0.625, 0.0368, 0.0004, 1e-7, 0].map(percent)).toEqual([
    '100%',
    '99.9%',
    '99.6%',
    '63%',
    '3.7%',
    '0.04%',
    'under 0.01%',
    '0%',
  ])
  expect([12, 0.411, 0.00042].map(dollars)).toEqual(['$12.00', '$0.41', '$0.00042'])
  expect([cost(0.5), cost(null), cost(null, 0.25)]).toEqual(['$0.50', 'cost unknown', 'at least $0.25'])
  expect(rate({ passed: 0, runs: 0, rate: null })).toBe('no runs')
})

test.each<[Partial<Shift>, string]>([
  [{ metric: 'output_chars', baseline: 300, current: 100 }, 'Replies are 3× shorter: 300 → 100 characters'],
  [
    { metric: 'latency_ms', baseline: 400, current: 800, may_be_load: true },
    'Replies are 2× slower: 400 ms → 800 ms (perhaps only the load on the machine or the provider)',
  ],
  [{ metric: 'tool_calls', baseline: 0, current: 2 }, 'Runs make more tool calls: 0 → 2'],
  [
    { metric: 'latency_ms', kind: 'tail', baseline: 800, current: 2500 },
    'The 95th percentile of latency rose: 800 ms → 2.5 s',
  ],
  [
    { metric: 'constructor', kind: 'spread', baseline: 1, current: 4 },
    '`constructor` varies more between runs: a spread of 1 → 4',
  ],
  [
    { metric: 'first_tool', kind: 'share', category: 'search_kb' },
    '`search_kb` is called first in 45% of runs, from 80%',
  ],
  [
    { metric: 'route', kind: 'share', category: '(none)', slice: 'de' },
    'In `de`, no tool is called in 45% of runs, from 80%',
  ],
  [
    { metric: 'tone', kind: 'new_category', category: 'rude' },
    '`tone` is `rude` in 45% of runs, and never in the baseline',
  ],
])('a shift in words (%#)', (shift, sentence) => {
  expect(
    shiftSentence({ metric: '', slice: 'all', kind: 'level', baseline: 0.8, current: 0.45, p_value: 0, ...shift }),
  ).toBe(sentence)
})

test('a regression names the label that would accept it', () => {
  const { origin } = blockedResult()
  const digest = digestOf(blockedResult({ origin: { ...origin, accept_label: 'intended' } }))
  expect(nextStep(digest)).toContain('a maintainer can add the label `intended` and re-run.')
})

const commands = (id: string, outcomes: string, more: Partial<Result> = {}) =>
  commandsFor(cleanResult(more), { row: aCaseRow(id, {}), property: 'p', counts: counts(outcomes) })

test('only an unstable case is sent to triage', () => {
  expect(commands('a', 'ff')).toEqual(['passband run --case a --seed 7'])
  expect(commands('a', 'pf')).toEqual(['passband run --case a --seed 7', 'passband triage a'])
})

test('the command reaches a run that a top-up made', () => {
  expect(commands('a', 'ppppppf', { runs: 200 })[0]).toBe('passband run --case a --seed 7 --runs 7')
})

test('an id that looks like a flag, and a suite elsewhere, are passed as values', () => {
  expect(commands('-x y', 'fp', { suite: { name: 's', file: 'evals/passband.yml', cases: 1 } })).toEqual([
    "passband run --case='-x y' --seed 7 --config evals/passband.yml",
    "passband triage --config evals/passband.yml -- '-x y'",
  ])
})

test('one fall is counted once, however many rows show it', () => {
  const fell = { status: 'regressed', blocks: true } as const
  const slices = ['all', 'refunds'].flatMap((slice) =>
    ['*', 'correct'].map((property) => aSliceRow(slice, 5, 20, { ...fell, property })),
  )
  const digest = digestOf(blockedResult({ violations: [], slices }))
  expect(digest.moved.map(({ slice, property }) => [slice, property])).toEqual([['refunds', '*']])
  expect(headlineOf(digest).cause).toBe('1 slice regressed')
})

test.each([
  ['baseline_unreachable', 'the baseline could not be had'],
  ['budget_amid_evidence', 'the budget ended too soon'],
  ['error_rate', '1 of 80 runs ended in error'],
])('the headline of an error names the deciding reason, %s', (kind, cause) => {
  const result = cleanResult({ verdict: 'error', errors: 1, reasons: [{ verdict: 'error', kind, message: '' }] })
  expect(headlineOf(digestOf(result)).cause).toBe(cause)
})

test.each<[Partial<Result>, string]>([
  [{ errors: 1 }, '1 run ended in error'],
  [{ slices: [aSliceRow('all', 70, 80, { status: 'inconclusive' })] }, '1 slice inconclusive'],
  [{ suite_changes: [{ kind: 'case_removed', weakens: true, message: '' }] }, 'the suite was weakened'],
])('a pass with a doubt is not called clean (%#)', (more, cause) => {
  expect(headlineOf(digestOf(cleanResult(more)))).toEqual({ tone: 'warn', verdict: 'Passed with warnings', cause })
})
