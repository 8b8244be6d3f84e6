import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { Stratum } from './counts.ts'
import { exactP, exactTest } from './exact-test.ts'
import { seededRandom, shuffled } from './random.ts'

const stratum = (basePassed: number, baseRuns: number, headPassed: number, headRuns: number): Stratum => ({
  base: { passed: basePassed, runs: baseRuns },
  head: { passed: headPassed, runs: headRuns },
})
const times = (count: number, one: Stratum) => Array.from({ length: count }, () => one)
const counts = (most: number) =>
  fc.integer({ min: 0, max: most }).chain((runs) => fc.record({ runs: fc.constant(runs), passed: fc.nat(runs) }))
const strata = (most: number, size: { minLength?: number; maxLength: number }) =>
  fc.array(fc.record({ base: counts(most), head: counts(most) }), { ...size, size: 'max' })
const holds = <T>(property: fc.IPropertyWithHooks<T>, numRuns = 100) => fc.assert(property, { seed: 1, numRuns })

function expectClose(actual: number, expected: number) {
  expect(Math.abs(actual / expected - 1)).toBeLessThan(1e-9)
}

function choose(n: number, k: number): bigint {
  let ways = k < 0 || k > n ? 0n : 1n
  for (let i = 1; i <= k && ways > 0n; i++) ways = (ways * BigInt(n - k + i)) / BigInt(i)
  return ways
}

function ratio(part: bigint, whole: bigint): number {
  const digits = Math.max(0, String(whole).length - String(part).length) + 20
  return Number(`${(part * 10n ** BigInt(digits)) / whole}e-${digits}`)
}

/** Counts, in whole numbers, every way to choose the head's runs from each case's runs. */
function byCounting(cases: Stratum[]) {
  let ways = [1n]
  let observed = 0
  for (const { base, head } of cases) {
    const passes = base.passed + head.passed
    const failures = base.runs + head.runs - passes
    const next = Array.from({ length: ways.length + head.runs }, () => 0n)
    for (let x = 0; x <= head.runs; x++) {
      const own = choose(failures, x) * choose(passes, head.runs - x)
      if (own > 0n) ways.forEach((count, y) => (next[x + y]! += count * own))
    }
    ways = next
    observed += head.runs - head.passed
  }
  const sum = (part: bigint[]) => part.reduce((a, b) => a + b, 0n)
  return {
    worse: ratio(sum(ways.slice(observed)), sum(ways)),
    better: ratio(sum(ways.slice(0, observed + 1)), sum(ways)),
  }
}

function expectCounted(cases: Stratum[]) {
  const [actual, expected] = [exactTest(cases), byCounting(cases)]
  expectClose(actual.worse, expected.worse)
  expectClose(actual.better, expected.better)
}

describe('the exact stratified test', () => {
  test('gives 1 in 252 for five passes against five failures', () => {
    expectClose(exactP([stratum(5, 5, 0, 5)]), 1 / 252)
  })

  test('is the sign test at one run a side', () => {
    expectClose(exactP([...times(5, stratum(1, 1, 0, 1)), stratum(0, 1, 1, 1)]), 7 / 64)
  })

  test('learns nothing from cases that never vary, or lack a side', () => {
    expect(exactTest([stratum(9, 9, 4, 4), stratum(0, 9, 0, 4), stratum(3, 9, 0, 0)])).toEqual({ worse: 1, better: 1 })
  })

  test('agrees with counting on small suites', () => holds(fc.property(strata(8, { maxLength: 6 }), expectCounted)))

  test('agrees with counting on suites wide enough to be tilted', () => {
    holds(fc.property(strata(20, { minLength: 130, maxLength: 150 }), expectCounted), 6)
  })

  test('keeps its digits near 1e-300, in both directions', () => {
    const far = [...times(38, stratum(19, 20, 1, 20)), ...times(4, stratum(12, 20, 5, 20))]
    expect(byCounting(far).worse).toBeLessThan(1e-295)
    expectCounted(far)
    expectCounted(far.map(({ base, head }) => ({ base: head, head: base })))
    expectCounted(times(26, stratum(20, 20, 0, 20)))
  })

  test('underflows to zero, never to NaN', () => {
    expect(exactTest(times(5000, stratum(20, 20, 0, 10)))).toEqual({ worse: 0, better: 1 })
    expect(exactTest([stratum(10_000, 10_000, 0, 10_000)])).toEqual({ worse: 0, better: 1 })
  })

  test('is exact at 10,000 runs a case', () => {
    const [runs, baseFailures, headFailures] = [10_000, 200, 420]
    const failures = baseFailures + headFailures
    let tail = 0n
    for (let x = headFailures; x <= failures; x++) tail += choose(runs, x) * choose(runs, failures - x)
    const p = exactP([stratum(runs - baseFailures, runs, runs - headFailures, runs)])
    expectClose(p, ratio(tail, choose(2 * runs, failures)))
  })

  test('does not depend on the order of the cases', () => {
    const law = (cases: Stratum[], seed: number) =>
      expectClose(exactP(shuffled(cases, seededRandom(seed))), exactP(cases))
    holds(fc.property(strata(20, { maxLength: 200 }), fc.nat(), law))
  })

  test('never rises when one more run of the head fails', () => {
    const law = ([first, ...others]: Stratum[]) => {
      fc.pre(first!.head.passed > 0)
      const worse = { base: first!.base, head: { runs: first!.head.runs, passed: first!.head.passed - 1 } }
      expect(exactP([worse, ...others])).toBeLessThanOrEqual(exactP([first!, ...others]) * (1 + 1e-9))
    }
    holds(fc.property(strata(12, { minLength: 1, maxLength: 30 }), law))
  })

  test('reaches a level no more often than that, whatever the true rates', () => {
    const rate = fc.double({ min: 0, max: 1, noNaN: true })
    const mass = (k: number, n: number, p: number) => Number(choose(n, k)) * p ** k * (1 - p) ** (n - k)
    const outcomes = (baseRuns: number, headRuns: number, p: number) =>
      Array.from({ length: (baseRuns + 1) * (headRuns + 1) }, (_, index) => {
        const [base, head] = [index % (baseRuns + 1), Math.floor(index / (baseRuns + 1))]
        return {
          seen: stratum(base, baseRuns, head, headRuns),
          chance: mass(base, baseRuns, p) * mass(head, headRuns, p),
        }
      })
    const law = (a: number, b: number, level: number) => {
      const pairs = outcomes(6, 3, a).flatMap((first) => outcomes(4, 4, b).map((second) => [first, second] as const))
      const reached = pairs.filter(([first, second]) => exactP([first.seen, second.seen]) <= level)
      expect(reached.reduce((sum, [first, second]) => sum + first.chance * second.chance, 0)).toBeLessThanOrEqual(level)
    }
    holds(fc.property(rate, rate, fc.constantFrom(0.001, 0.01, 0.05, 0.3), law), 40)
  })
})
