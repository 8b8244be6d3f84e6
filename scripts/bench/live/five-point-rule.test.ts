import { expect, test } from 'vitest'
import type { Result } from '../../../src/domain/result.ts'
import type { CheckedRun } from '../../../src/domain/run.ts'
import { fivePointRule } from './five-point-rule.ts'

/** One case, whose runs have these outcomes of a rated property, and all fail one that is not enforced. */
function ruleOn(baselineRate: number, statuses: string[]) {
  const result = {
    cases: [{ id: 'fee', slices: ['billing'] }],
    properties: [
      { id: 'rated', severity: 'distributional', enforced: true },
      { id: 'reported', severity: 'distributional', enforced: false },
    ],
    slices: [{ slice: 'billing', property: '*', baseline: { rate: baselineRate } }],
  }
  const runs = statuses.map((status, index) => ({
    case_id: 'fee',
    run: index + 1,
    outcomes: { rated: { status }, reported: { status: 'fail' } },
  }))
  return fivePointRule(result as Result, runs as unknown as CheckedRun[])
}

test('blocks a drop of more than five points, and not of exactly five', () => {
  expect(ruleOn(0.56, ['pass', 'fail'])).toMatchObject({ blocks: true, slice: 'billing' })
  expect(ruleOn(0.55, ['pass', 'fail']).blocks).toBe(false)
})

test('sees neither the top-up nor a property that is not enforced', () => {
  expect(ruleOn(1, ['pass', 'pass', 'fail', 'fail'])).toEqual({ blocks: false, slice: 'billing', change: 0 })
})
