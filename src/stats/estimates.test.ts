import fc from 'fast-check'
import { expect, test } from 'vitest'
import { binomialAtMost } from './binomial.ts'
import { chanceBelow } from './chance-below.ts'
import { meanRate } from './counts.ts'
import { quantile } from './describe.ts'
import { detectableDrop } from './detectable-drop.ts'
import { exactP } from './exact-test.ts'
import { newcombe, upperBound, wilson } from './intervals.ts'
import { cohensKappa } from './kappa.ts'
import { criticalZ, normalTail } from './normal.ts'
import { passK } from './pass-k.ts'
import { seededRandom, shuffled } from './random.ts'
import { ranks, rankTest } from './rank-test.ts'

const list = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index))

test('the normal tail equals the integral of the density, and the quantile inverts it', () => {
  for (const z of [-1, 0.3, 2.4, 2.6, 7]) {
    const area = list(120_000, (i) => Math.exp(-((z + (i + 0.5) / 10_000) ** 2) / 2) / 10_000).reduce((a, b) => a + b)
    expect(normalTail(z) / (area / Math.sqrt(2 * Math.PI))).toBeCloseTo(1, 6)
    expect(criticalZ(normalTail(z))).toBeCloseTo(z, 9)
  }
})

test("the ends of Wilson's interval are where the score statistic is 1.96", () => {
  for (const end of wilson(31, 50))
    expect(Math.abs(0.62 - end) / Math.sqrt((end * (1 - end)) / 50)).toBeCloseTo(1.959964, 5)
  expect([wilson(0, 7)[0], wilson(7, 7)[1], wilson(0, 0)]).toEqual([0, 1, [0, 1]])
})

test("Newcombe's interval holds the difference, and mirrors when the sides swap", () => {
  const [a, b] = [
    { passed: 45, runs: 50 },
    { passed: 12, runs: 20 },
  ]
  const [lower, upper] = newcombe(a, b)
  expect(lower).toBeCloseTo(-0.3 - Math.hypot(0.6 - wilson(12, 20)[0], wilson(45, 50)[1] - 0.9), 12)
  expect(newcombe(b, a)).toEqual([-upper, -lower])
})

test('the exact bounds leave the stated chance beyond them', () => {
  expect((1 - upperBound(0, 59)) ** 59).toBeCloseTo(0.05, 12)
  const bound = upperBound(1, 40)
  expect((1 - bound) ** 40 + 40 * bound * (1 - bound) ** 39).toBeCloseTo(0.05, 12)
  expect(binomialAtMost(500_000, 1_000_001, 0.5)).toBeCloseTo(0.5, 7)
})

test('cases weigh the same in a mean rate, whatever their runs', () => {
  const mean = meanRate([
    { passed: 10, runs: 10 },
    { passed: 0, runs: 2 },
    { passed: 0, runs: 0 },
  ])
  expect(mean).toEqual({ passed: 10, runs: 12, rate: 0.5, effectiveRuns: 4 / 0.6 })
})

test('pass^k is the share of the sets of k runs that all pass', () => {
  expect([passK(3, 4, 2), passK(1, 4, 2), passK(2, 2, 3)]).toEqual([3 / 6, 0, undefined])
})

test('kappa discounts chance, and its interval covers the truth', () => {
  expect(
    cohensKappa([
      [40, 10],
      [10, 40],
    ])?.kappa,
  ).toBeCloseTo(0.6, 12)
  expect(
    cohensKappa([
      [0, 0],
      [0, 9],
    ]),
  ).toBeUndefined()
  expect(
    cohensKappa([
      [6, 0],
      [0, 6],
    ])?.interval[0],
  ).toBeLessThan(0.7)
  const random = seededRandom(1)
  const covered = list(400, () => {
    const table = [
      [0, 0],
      [0, 0],
    ]
    for (let item = 0; item < 80; item++) {
      const label = Number(random() < 0.5)
      table[label]![random() < 0.8 ? label : 1 - label]!++
    }
    const [lower, upper] = cohensKappa(table)!.interval
    return lower <= 0.6 && 0.6 <= upper
  })
  expect(covered.filter(Boolean).length).toBeGreaterThan(370)
})

test('a quantile is that of the sorted values', () => {
  const law = (values: number[], share: number) => {
    const sorted = values.toSorted((a, b) => a - b)
    const at = share * (values.length - 1)
    const [below, above] = [sorted[Math.floor(at)]!, sorted[Math.ceil(at)]!]
    expect(quantile(values, share)).toBeCloseTo(below + (at % 1) * (above - below), 9)
  }
  const values = fc.array(fc.integer({ min: -9, max: 30 }), { minLength: 1, maxLength: 60, size: 'max' })
  fc.assert(fc.property(values, fc.constantFrom(0, 0.3, 0.5, 0.95, 1), law), { seed: 1 })
})

test('a shuffle repeats with its seed, and favours no order', () => {
  expect(shuffled([1, 2, 3, 4, 5], seededRandom(7))).toEqual(shuffled([1, 2, 3, 4, 5], seededRandom(7)))
  const orders = list(1200, (seed) => shuffled([1, 2, 3], seededRandom(seed)).join())
  for (const order of new Set(orders))
    expect(Math.abs(orders.filter((one) => one === order).length - 200)).toBeLessThan(50)
  expect(new Set(orders).size).toBe(6)
})

test('the rank test counts permutations in a small slice, with ties', () => {
  expect(ranks([7, 1, 7, 3])).toEqual([3.5, 1, 3.5, 2])
  const apart = { base: [1, 2, 3], head: [4, 5] }
  expect(rankTest([apart, { base: [10, 20, 30], head: [40, 50] }]).higher).toBeCloseTo(1 / 100, 12)
  expect(rankTest([{ base: list(20, () => 1), head: [1, 2] }]).higher).toBeCloseTo(2 / 22, 12)
  expect(rankTest([{ base: [1, 1], head: [1] }])).toEqual({ higher: 1, lower: 1 })
})

test('the rank test keeps its level in a large slice of unlike cases', () => {
  const random = seededRandom(1)
  const draw = (runs: number, scale: number) => list(runs, () => scale * random())
  const pValues = list(300, () => rankTest(list(40, (i) => ({ base: draw(10, 2 ** i), head: draw(2, 2 ** i) }))).higher)
  expect(Math.abs(pValues.filter((p) => p <= 0.1).length - 30)).toBeLessThan(15)
})

test('the chance of missing a floor is exact, for unequal runs too', () => {
  expect(chanceBelow([{ rate: 0.9, runs: 5 }], 0.8)).toBeCloseTo(1 - 0.9 ** 5 - 5 * 0.1 * 0.9 ** 4, 12)
  // Of the eight outcomes, three have a mean under one half: the single run fails, and not both others pass.
  expect(
    chanceBelow(
      [
        { rate: 0.5, runs: 1 },
        { rate: 0.5, runs: 2 },
      ],
      0.5,
    ),
  ).toBeCloseTo(3 / 8, 12)
  expect(
    chanceBelow(
      [
        { rate: 0.5, runs: 101 },
        { rate: 0.5, runs: 103 },
      ],
      0.5,
    ),
  ).toBeCloseTo(0.5, 2)
})

test('the detectable drop is caught about nine times in ten', () => {
  const drop = detectableDrop(
    list(20, () => ({ rate: 0.9, baseRuns: 20, headRuns: 10 })),
    0.0005,
  )!
  const random = seededRandom(1)
  const draw = (runs: number, rate: number) => ({ runs, passed: list(runs, random).filter((x) => x < rate).length })
  const caught = list(
    400,
    () => exactP(list(20, () => ({ base: draw(20, 0.9), head: draw(10, 0.9 - drop) }))) <= 0.0005,
  )
  expect(Math.abs(caught.filter(Boolean).length / 400 - 0.88)).toBeLessThan(0.07)
  expect(detectableDrop([{ rate: 1, baseRuns: 3, headRuns: 3 }], 0.008)).toBeUndefined()
})
