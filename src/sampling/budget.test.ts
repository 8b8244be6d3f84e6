import { expect, test } from 'vitest'
import { aCase } from '#testing/samples'
import type { Budget } from '../domain/suite.ts'
import { createMeter } from './budget.ts'
import { addSpent, spentOn } from './spend.ts'

const run = (more = {}) => ({ case_id: 'a', run: 1, seed: 1, outcomes: {}, metrics: {}, ...more })

/** Eight workers that make runs for as long as they are admitted. */
async function spend(budget: Budget, more: object) {
  let made = 0
  let nowMs = 0
  const meter = createMeter(budget, { now: () => new Date(nowMs) })
  const work = async () => {
    while (await meter.admit!(aCase())) {
      made++
      await new Promise(setImmediate)
      nowMs += 1000
      meter.settle(run(more), true)
    }
  }
  await Promise.all(Array.from({ length: 8 }, work))
  return [made, meter.ended()]
}

test('a budget is used up, and never exceeded by the runs in flight', async () => {
  expect(await spend({ runs: 13 }, {})).toEqual([13, 'runs'])
  expect(await spend({ usd: 1 }, { usage: { cost_usd: 0.1 } })).toEqual([10, 'usd'])
  expect((await spend({ minutes: 1 }, {}))[1]).toBe('minutes')
})

test("a judge's cost counts", async () => {
  expect(await spend({ usd: 1 }, { usage: { cost_usd: 0.1 }, check_usage: { cost_usd: 0.15 } })).toEqual([4, 'usd'])
})

test('a budget in dollars stops at the first run whose cost is unknown', async () => {
  expect(await spend({ usd: 1 }, {})).toEqual([1, 'unknown_cost'])
  expect(await spend({ usd: 1 }, { usage: { cost_usd: 0.1 }, check_usage: { input_tokens: 5 } })).toEqual([
    1,
    'unknown_cost',
  ])
})

test("a judge's cost is kept when the target's is unknown", () => {
  const judged = spentOn(run({ check_usage: { cost_usd: 0.25 } }))
  expect(addSpent(judged, judged)).toEqual({ calls: 2, tokens: null, cost_usd: null, known_cost_usd: 0.5 })
})

test('retries and follow-ups count as calls', () => {
  const usage = { input_tokens: 1, output_tokens: 2, cost_usd: 0.5 }
  const spent = spentOn(run({ usage, retries: [{ message: '429', waited_ms: 1 }], follow_ups: { r: run({ usage }) } }))
  expect(spent).toEqual({ calls: 3, tokens: 6, cost_usd: 1 })
})
