import { expect, test } from 'vitest'
import { seededRandom } from '../../../src/stats/random.ts'
import { againstItself } from './real-trials.ts'
import { CHANGES, SUITES } from './scenarios.ts'
import { simulate } from './simulate.ts'

// The benchmark in small: the bounds leave room for the chance of so few repetitions.

test('unchanged pull requests are seldom blocked, on a third of the calls of ten runs a case', async () => {
  const { blocked, meanCalls } = await simulate(SUITES.main(), CHANGES.unchanged, 1000, seededRandom(1))
  expect(blocked).toBeLessThanOrEqual(0.01)
  expect(meanCalls).toBeLessThan(670)
})

test.each([
  ['slice25', 0.97],
  ['slice15', 0.82],
  ['break1', 0.97],
  ['diffuse5', 0.96],
] as const)('%s is caught', async (change, least) => {
  expect((await simulate(SUITES.main(), CHANGES[change], 150, seededRandom(change))).blocked).toBeGreaterThanOrEqual(
    least,
  )
})

test('a fixed threshold blocks a flaky system against itself, and the gate does not', () => {
  const trials = Array.from({ length: 300 }, (_, i) => Array.from({ length: 10 }, (_, trial) => trial <= i % 10))
  const { fivePoints, gate } = againstItself(trials, 60, seededRandom(1))
  expect(fivePoints).toBeGreaterThan(0.5)
  expect(gate).toBeLessThan(0.04)
})
