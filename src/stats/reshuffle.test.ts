import { expect, test } from 'vitest'
import { reshuffleVariance, studentTail } from './reshuffle.ts'

test.each([
  [6.314, 1, 0.05],
  [2.92, 2, 0.05],
  [4.541, 3, 0.01],
  [2.228, 10, 0.025],
  [2.861, 19, 0.005],
  [-2.861, 19, 0.995],
])("Student's t of %f with %i degrees has the tail of the tables", (t, freedom, tail) => {
  expect(studentTail(t, freedom)).toBeCloseTo(tail, 4)
})

test('only gains make a reshuffle', () => {
  const moved = (before: number, after: number, count: number) =>
    Array.from({ length: count }, () => ({ base: { passed: before, runs: 20 }, head: { passed: after, runs: 10 } }))
  const still = moved(18, 9, 90)
  expect(reshuffleVariance([...still, ...moved(20, 0, 10)])).toBeUndefined()
  expect(reshuffleVariance([...still, ...moved(0, 10, 10)])).toBeGreaterThan(0.15)
})
