import { describe, expect, test } from 'vitest'
import { aPool, cases, fails, guard, kindsOf, NOW, passes, play, rowOf, tallyOf } from '#testing/gates'
import { aCase, aProperty, aSuite } from '#testing/samples'
import { decisionSchema } from '../domain/decision.ts'
import { erosion } from './erosion.ts'
import { createGate } from './gate.ts'
import { poolRates } from './pool-rates.ts'
import { recheckRounds } from './recheck.ts'

const healthy = () => passes(20)
const broken = () => fails(20)
const twoSlices = cases(20, (i) => ({ slices: [i < 5 ? 'refunds' : 'faq'] }))
const refundsBroken = (i: number) => (i < 5 ? fails(20) : passes(20))
const two = [aProperty(), aProperty({ id: 'polite' })]
const recorded = { target: { ...aCase().target, kind: 'recorded' } }

describe('pacing', () => {
  test('an unchanged suite gets its first runs only', () => {
    const { rounds, decision } = play({ cases: twoSlices, base: healthy, head: healthy })
    expect([rounds, decision.verdict, decision.warnings]).toEqual([[40], 'pass', []])
  })

  test('the cases of open tests go to 4 and then 10 runs, and the slice blocks', () => {
    const { rounds, decision, gate } = play({ cases: twoSlices, base: healthy, head: refundsBroken })
    expect(rounds).toEqual([40, 40, 120])
    expect(rowOf(decision, 'refunds')).toMatchObject({ status: 'regressed', blocks: true, runs: 50, mostly: 'correct' })
    expect([rowOf(decision, 'faq').status, decision.verdict]).toEqual(['steady', 'block'])
    const slices = gate.flagged().filter(({ slice }) => slice)
    expect(slices.map(({ slice, property }) => `${slice} ${property}`)).toEqual(['all *', 'refunds *'])
    expect(decisionSchema.parse(decision)).toEqual(decision)
  })

  test('a test that closed early blocks when the runs that others ordered bring it to its level', () => {
    const lateFailure = (i: number) => (i < 5 ? fails(10) : `pp${fails(8)}`)
    expect(rowOf(play({ cases: twoSlices, base: healthy, head: lateFailure }).decision, 'faq')).toMatchObject({
      status: 'regressed',
      blocks: true,
    })
  })

  test('identical tests count once, and those that are not enforced not at all', () => {
    const properties = [aProperty(), aProperty({ id: 'trial', enforce: false })]
    const all = cases(4, () => ({ slices: ['same_as_all'], properties }))
    const { decision, rounds } = play({
      cases: all,
      base: () => ({ correct: passes(20), trial: passes(20) }),
      head: () => ({ correct: passes(10), trial: fails(10) }),
    })
    expect(rowOf(decision).level).toBeCloseTo(0.008, 12)
    expect(rowOf(decision, 'all', 'trial')).toMatchObject({ status: 'regressed', enforced: false, blocks: false })
    expect([rounds, decision.verdict, rowOf(decision).rate]).toEqual([[8], 'pass', 1])
  })

  test('after a merge of shards, the first call gives the top-up', () => {
    const tallies = twoSlices.map((one, i) => tallyOf(one, i < 5 ? 'ff' : 'pp'))
    const gate = createGate({ suite: aSuite(), tallies, baseline: aPool(twoSlices, healthy), job: 'check', now: NOW })
    expect(gate.nextRound().map(({ upTo }) => upTo)).toEqual(twoSlices.map(() => 4))
  })

  test('recorded cases get no orders, and meet the same levels', () => {
    const { rounds, decision } = play({ cases: cases(1, () => recorded), base: () => passes(5), head: () => fails(5) })
    expect([rounds, rowOf(decision).status]).toEqual([[], 'regressed'])
  })

  test('pass^k uses every run that was fixed in advance, however few another case has', () => {
    const { decision } = play({ cases: cases(2, () => recorded), head: (i) => (i === 0 ? 'p' : 'fppp') })
    expect(decision.pass_k).toEqual({ 1: 0.875 })
  })

  test('pass^k uses only the runs that every case received', () => {
    const head = (i: number) => (i === 0 ? `ff${passes(8)}` : 'pppp')
    const { decision } = play({ cases: cases(50), base: (i) => (i === 0 ? passes(20) : 'pf'.repeat(10)), head })
    expect([decision.cases[0]!.runs > 2, decision.pass_k]).toEqual([true, { 1: 0.98, 2: 0.98 }])
  })
})

describe('rows', () => {
  test('a significant drop under min_drop warns, and one that equals it blocks', () => {
    const job = { cases: cases(10), base: healthy, head: (i: number) => (i === 0 ? fails(10) : passes(10)) }
    const small = play({ ...job, suite: { gate: { min_drop: 0.11, cases: 'warn' } } }).decision
    expect([rowOf(small).status, small.verdict, kindsOf(small.warnings)]).toEqual([
      'below_min_drop',
      'pass',
      ['below_min_drop'],
    ])
    expect(play({ ...job, suite: { gate: { min_drop: 0.1, cases: 'warn' } } }).decision.verdict).toBe('block')
  })

  test('a single case blocks only when the suite or the case asks for it', () => {
    const verdict = (gate: object, first: object) => {
      const all = cases(10, (i) => (i === 0 ? first : {}))
      const { decision } = play({
        cases: all,
        base: healthy,
        head: (i) => (i ? passes(10) : fails(10)),
        suite: { gate: { regressions: 'warn', ...gate } },
      })
      expect(decision.cases[0]!.properties.correct).toMatchObject({
        status: 'regressed',
        newly_fails: true,
        outcomes: fails(10),
      })
      return kindsOf(decision.reasons)
    }
    expect([verdict({}, {}), verdict({ cases: 'block' }, {}), verdict({}, { on_regression: 'block' })]).toEqual([
      [],
      ['case_regression'],
      ['case_regression'],
    ])
  })

  test('an improvement is named', () => {
    expect(rowOf(play({ cases: cases(5), base: broken, head: healthy }).decision).status).toBe('improved')
  })

  test('the counts cover the compared cases, or all if none is', () => {
    const base = aPool(cases(3), healthy)
    const edited = cases(3, (i) => (i === 0 ? { hash: 'edited', slices: ['new'] } : {}))
    const { decision } = play({ cases: edited, base, head: (i) => (i === 0 ? 'ff' : 'pp') })
    expect(rowOf(decision)).toMatchObject({ cases: 2, passed: 4, runs: 4, baseline: { runs: 40 } })
    expect(rowOf(decision, 'new')).toMatchObject({
      status: 'not_compared',
      passed: 0,
      runs: 2,
      baseline: null,
      p_value: null,
    })
    expect(kindsOf(decision.warnings)).toContain('not_compared')
  })

  test('`*` leaves out a property that was changed, and keeps the comparison', () => {
    const before = cases(5, () => ({ properties: two }))
    const after = cases(5, () => ({ properties: two, property_hashes: { correct: 'correct', polite: 'stricter' } }))
    const base = aPool(before, () => ({ correct: passes(20), polite: passes(20) }))
    const { decision } = play({ cases: after, base, head: () => ({ correct: passes(10), polite: fails(10) }) })
    expect([rowOf(decision).rate, rowOf(decision, 'all', 'polite').status, decision.verdict]).toEqual([
      1,
      'not_compared',
      'pass',
    ])
  })

  test('pooled runs from before a property was added do not lower the baseline of `*`', () => {
    const base = () => ({ correct: 'pf'.repeat(10), polite: '-'.repeat(16) + passes(4) })
    const { decision } = play({
      cases: cases(1, () => ({ properties: two })),
      base,
      head: () => ({ correct: 'pf', polite: 'pp' }),
    })
    expect(rowOf(decision).baseline).toMatchObject({ passed: 2, runs: 4 })
  })

  test('a check in error never counts as a pass, and never hides a failure', () => {
    const head = () => ({ correct: 'ppfCT', polite: 'peeC-' })
    const { decision } = play({ cases: cases(1, () => ({ ...recorded, properties: two })), head })
    expect(decision.slices.map(({ passed, runs }) => `${passed}/${runs}`)).toEqual(['1/3', '2/4', '1/2'])
  })

  test('a judge that is down is an error, and no regression', () => {
    const { decision } = play({
      cases: cases(20, () => ({ properties: two })),
      base: () => ({ correct: 'pf'.repeat(10), polite: passes(20) }),
      head: () => ({ correct: 'pf'.repeat(5), polite: 'e'.repeat(10) }),
    })
    expect([kindsOf(decision.reasons), rowOf(decision).status]).toEqual([['check_error_rate'], 'inconclusive'])
  })

  test('a property may be called `constructor`', () => {
    const all = cases(1, () => ({ properties: [aProperty({ id: 'constructor' })] }))
    const { decision } = play({ cases: all, base: aPool(cases(1), healthy), head: () => ({ constructor: 'p-' }) })
    expect(Object.values(decision.cases[0]!.properties)).toEqual([
      { passed: 1, runs: 1, status: 'not_compared', outcomes: 'p-' },
    ])
  })
})

describe('a baseline job', () => {
  const job = { cases: twoSlices, job: 'baseline' } as const

  test('fills an empty pool, and then only refreshes it', () => {
    expect(play({ ...job, head: healthy }).rounds).toEqual([400])
    expect(play({ ...job, base: healthy, head: healthy }).rounds).toEqual([40])
    expect(play({ ...job, base: () => passes(13), head: healthy }).rounds).toEqual([140])
  })

  test('fills again the cases that gained a property', () => {
    const after = cases(2, (i) => ({ properties: i === 0 ? [aProperty(), guard()] : [aProperty()] }))
    const { tallies } = play({
      ...job,
      cases: after,
      base: aPool(cases(2), healthy),
      head: () => ({ correct: passes(20), guard: passes(20) }),
    })
    expect(tallies.map(({ runs }) => runs.length)).toEqual([20, 2])
  })

  test('refills the whole of a slice that moved, in either direction', () => {
    const many = cases(200, (i) => ({ slices: [i < 4 ? 'moved' : 'still'] }))
    const flaky = 'pf'.repeat(10)
    for (const [before, after] of [
      [passes(20), fails(20)],
      [fails(20), passes(20)],
    ] as const) {
      const { gate, rounds } = play({
        ...job,
        cases: many,
        base: (i) => (i < 4 ? before : flaky),
        head: (i) => (i < 2 ? after : i < 4 ? before : flaky),
      })
      expect([rounds, gate.refilled()]).toEqual([
        [400, 72],
        { slices: ['moved'], cases: new Set(['c0', 'c1', 'c2', 'c3']) },
      ])
    }
  })

  test('refills a single case that moved, though its slices did not', () => {
    const flaky = 'pf'.repeat(10)
    const { gate } = play({
      ...job,
      base: (i) => (i === 9 ? passes(20) : flaky),
      head: (i) => (i === 9 ? fails(20) : flaky),
    })
    expect(gate.refilled()).toEqual({ slices: [], cases: new Set(['c9']) })
  })

  test('refills the cases in which an invariant was broken or mended, and no others', () => {
    const guarded = cases(30, () => ({ properties: [guard()] }))
    const clean = () => ({ guard: passes(20) })
    const violated = (i: number) => ({ guard: i < 2 ? fails(20) : passes(20) })
    for (const [base, head] of [
      [clean, violated],
      [violated, clean],
    ] as const) {
      const { gate, rounds } = play({ ...job, cases: guarded, base, head })
      expect([rounds, gate.refilled()]).toEqual([[60, 36], { slices: [], cases: new Set(['c0', 'c1']) }])
    }
  })

  test('refills every case of an invariant whose violations rose thinly across the suite', () => {
    const guarded = cases(30, () => ({ properties: [guard()] }))
    const refilled = (violating: number) =>
      play({
        ...job,
        cases: guarded,
        base: () => ({ guard: passes(20) }),
        head: (i) => ({ guard: i < violating ? `f${passes(19)}` : passes(20) }),
      }).gate.refilled()
    expect(refilled(1)).toEqual({ slices: [], cases: new Set() })
    expect(refilled(4)).toEqual({ slices: ['all'], cases: new Set(guarded.map(({ id }) => id)) })
  })

  test('is no error when the budget ends during a fill or a refill', () => {
    expect(play({ ...job, head: healthy, budget: 100 }).decision).toMatchObject({
      verdict: 'pass',
      warnings: [{ kind: 'budget_ended' }],
    })
    expect(kindsOf(play({ ...job, base: healthy, head: broken, budget: 50 }).decision.reasons)).toEqual(['regression'])
  })

  test('says how often a guard would block an unchanged pull request', () => {
    const guarded = cases(30, () => ({ properties: [guard()] }))
    const { decision } = play({
      ...job,
      cases: guarded,
      head: (i) => ({ guard: i < 2 ? `f${passes(19)}` : passes(20) }),
    })
    expect(decision.properties[0]!.false_block_chance).toBeCloseTo(1 - 0.95 ** 4, 12)
    expect(kindsOf(decision.warnings)).toEqual(['noisy_guard'])
  })
})

describe('erosion', () => {
  const many = cases(100, (i) => ({ slices: [i < 50 ? 'worn' : 'fine'] }))
  const suite = aSuite({ cases: many })
  const pool = aPool(many, (i) => (i < 20 ? `f${passes(19)}` : passes(20)))

  test('shows a drop that is under min_drop, and never blocks', () => {
    const rows = erosion(suite, pool, aPool(many, healthy))
    expect(rows.map(({ slice, status, blocks }) => [slice, status, blocks])).toEqual([
      ['all', 'regressed', false],
      ['worn', 'regressed', false],
      ['fine', 'steady', false],
    ])
  })

  test("the pool's rates leave out cases that have changed since", () => {
    expect(poolRates(suite, pool).rates.worn).toBeCloseTo(0.98, 12)
    expect(
      poolRates(aSuite({ cases: many.map((one, i) => (i < 20 ? { ...one, hash: 'edited' } : one)) }), pool).rates,
    ).toEqual({ all: 1, worn: 1, fine: 1 })
  })
})

describe('the recheck', () => {
  const entry = { slice: 'all', property: '*', cases: cases(2), drop: 0.5 }
  function recheck(base: string, head: string, most = 10) {
    const today = { base: new Map(), head: new Map() }
    const rounds = recheckRounds([entry, entry], today, most)
    for (let next = rounds.next(); ; next = rounds.next()) {
      if (next.done) return next.value[0]!
      for (const one of entry.cases) {
        today.base.set(one.id, tallyOf(one, base.slice(0, next.value.upTo)))
        today.head.set(one.id, tallyOf(one, head.slice(0, next.value.upTo)))
      }
    }
  }

  test('confirms a drop between the commits, and clears one that both share', () => {
    expect(recheck(passes(10), fails(10))).toMatchObject({ runs: 10, confirmed: true })
    expect(recheck(passes(10), 'pf'.repeat(5))).toMatchObject({
      base_passed: 20,
      base_runs: 20,
      base_rate: 1,
      passed: 10,
      runs: 20,
      rate: 0.5,
      confirmed: true,
    })
    expect(recheck('pf'.repeat(5), 'pf'.repeat(5)).confirmed).toBe(false)
  })

  test('clears nothing on a base that crashes, or on too few runs', () => {
    expect(
      [recheck('C'.repeat(10), fails(10)), recheck('p', 'p', 1), recheck('pppp', 'pppp')].map(
        ({ confirmed }) => confirmed,
      ),
    ).toEqual([true, true, true])
  })

  test('what it cleared does not block', () => {
    const job = { cases: twoSlices, base: healthy, head: refundsBroken }
    const flagged = play(job).gate.flagged()
    const { decision } = play({ ...job, ending: { cleared: flagged } })
    expect([decision.verdict, decision.slices.some(({ blocks }) => blocks)]).toEqual(['pass', false])
    expect(play({ ...job, ending: { cleared: flagged.slice(1) } }).decision.verdict).toBe('block')
  })
})

describe('a change that moves cases both ways', () => {
  const many = cases(60, (i) => ({ slices: [`topic${i % 3}`] }))
  const base = (i: number) => (i < 12 ? fails(20) : passes(20))
  const swapped = (i: number) => (i >= 12 && i < 24 ? fails(10) : passes(10))

  test('passes, and lists both ways', () => {
    const { decision } = play({ cases: many, base, head: swapped })
    const { worse, better } = decision.reshuffle!
    expect([decision.verdict, worse.length, better.length]).toEqual(['pass', 12, 12])
    expect(worse[0]).toMatchObject({ passed: 0, baseline: { passed: 20, runs: 20 } })
  })

  test('blocks a slice that stands out, and whatever the suite asks it to', () => {
    const verdictOf = (head: (i: number) => string, gate = {}) =>
      play({ cases: many, base, head, suite: { gate } }).decision.verdict
    expect(verdictOf((i) => (i % 3 === 0 ? fails(10) : swapped(i)))).toBe('block')
    expect(verdictOf(swapped, { cases: 'block' })).toBe('block')
    const uneven = (i: number) => (i >= 12 && i < 36 && (i % 3 === 0 || i < 18) ? fails(10) : passes(10))
    expect([verdictOf(uneven), verdictOf(uneven, { reshuffles: 'block' })]).toEqual(['pass', 'block'])
  })

  test('excuses no fall that is larger than all its gains together', () => {
    const slight = (i: number) => (i < 4 ? passes(14) + fails(6) : passes(20))
    const verdictWith = (gaining: number) =>
      play({
        cases: cases(100),
        base: (i) => (i < gaining ? passes(6) + fails(14) : slight(i)),
        head: (i) => (i === 50 ? fails(10) : passes(10)),
      }).decision.verdict
    expect([verdictWith(0), verdictWith(8)]).toEqual(['block', 'pass'])
  })

  test('is not what a few lucky first runs are', () => {
    const { decision } = play({
      cases: cases(100),
      base: (i) => (i < 4 ? passes(1) + fails(19) : passes(20)),
      head: (i) => (i < 4 ? passes(2) + fails(8) : i === 50 ? fails(10) : passes(10)),
    })
    expect([decision.verdict, decision.cases[0]!.runs]).toEqual(['block', 10])
  })

  test('is not what one broken case is', () => {
    const broken = { cases: cases(100), base: healthy, head: (i: number) => (i === 7 ? fails(10) : passes(10)) }
    const gates = [{}, { regressions: 'warn' }, { cases: 'warn' }] as const
    expect(gates.map((gate) => play({ ...broken, suite: { gate } }).decision.verdict)).toEqual([
      'block',
      'pass',
      'pass',
    ])
  })
})
