import { expect, test } from 'vitest'
import { cautiousRate, cleanRunsNeeded, stillFails } from './rates.ts'

test('a candidate is healthy after 14 clean runs at 50%, and not after 13', () => {
  expect([0.5, 0.3, 1].map(cleanRunsNeeded)).toEqual([14, 26, 1])
  expect([13, 14].map((runs) => stillFails({ failed: 0, runs }, 0.5))).toEqual([undefined, false])
})

test('a lucky start is not taken for a certain failure', () => {
  expect(cautiousRate({ failed: 20, runs: 20 })).toBeCloseTo(0.1 ** (1 / 20), 9)
  expect(cleanRunsNeeded(cautiousRate({ failed: 3, runs: 3 }))).toBe(15)
})

test('one stray failure does not keep a candidate, and failures at the rate do', () => {
  expect(stillFails({ failed: 1, runs: 2 }, 0.5)).toBeUndefined()
  expect(stillFails({ failed: 1, runs: 20 }, 0.5)).toBe(false)
  expect(stillFails({ failed: 5, runs: 10 }, 0.5)).toBe(true)
})
