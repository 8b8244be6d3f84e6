import { expect, test } from 'vitest'
import { testHost } from '#testing/host'
import { aSuite } from '#testing/samples'
import type { Budget } from '../../domain/suite.ts'
import { budgetLeft } from './budget.ts'

const afterThreeMinutes = (budget: Budget) =>
  budgetLeft(
    { suite: aSuite({ budget }), host: { ...testHost(), now: () => new Date(180_000) }, startedAt: new Date(0) },
    { calls: 0, tokens: 10, cost_usd: 0.25 },
  )

test('what a job has spent before its first run comes off its budget', () => {
  expect(afterThreeMinutes({ runs: 50, usd: 1, minutes: 5 })).toEqual({ runs: 50, usd: 0.75, minutes: 2 })
  expect(afterThreeMinutes({})).toEqual({})
})
