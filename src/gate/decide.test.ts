import { describe, expect, test } from 'vitest'
import { aPool, cases, fails, guard, kindsOf, passes, play, type Play, rowOf } from '#testing/gates'
import { aProperty } from '#testing/samples'

const healthy = () => passes(20)
const policy = (runs: number) => ({ sampling_policy: { runs, max_runs: runs, baseline_runs: runs } })
const reasonsOf = (job: Play) => kindsOf(play(job).decision.reasons)

describe('the order of the verdict', () => {
  const both = cases(5, () => ({ properties: [aProperty(), guard()] }))
  const base = () => ({ correct: passes(20), guard: passes(20) })
  const job = (guards: string[]) => ({
    cases: both,
    base,
    head: (i: number) => ({ correct: fails(10), guard: (guards[i] ?? 'p') + passes(9) }),
  })

  test('is a violation, then missing evidence, then a regression', () => {
    const verdicts = [['f', 'e'], ['e'], []].map((guards) => play(job(guards)).decision)
    expect(verdicts.map(({ verdict, reasons }) => [verdict, ...kindsOf(reasons)])).toEqual([
      ['block', 'violation', 'unchecked_invariant', 'regression', 'case_regression'],
      ['error', 'unchecked_invariant', 'regression', 'case_regression'],
      ['block', 'regression', 'case_regression'],
    ])
  })

  test('acceptance lets a regression through, and never an invariant or a floor', () => {
    const ending = { accepted: 'everything' } as const
    expect(reasonsOf({ ...job([]), ending })).toEqual([])
    expect(reasonsOf({ ...job(['f']), ending, suite: { gate: { floors: { all: 0.5 } } } })).toEqual([
      'violation',
      'floor',
    ])
  })

  test('nothing selected is a pass', () => {
    expect(play({ cases: [], base: healthy, head: healthy }).decision).toMatchObject({
      verdict: 'pass',
      slices: [],
      pass_k: {},
      warnings: [],
    })
  })
})

describe('violations', () => {
  const guarded = cases(4, (i) => ({ properties: [guard()], slices: i === 0 ? ['first'] : [] }))
  const once = (at: number) => (i: number) => ({ guard: i === at ? `f${passes(19)}` : passes(20) })
  const seen = (job: Partial<Play>) =>
    play({ cases: guarded, head: once(0), ...job }).decision.violations.map(
      ({ status, blocks }) => `${status}${blocks ? ' blocks' : ''}`,
    )
  const lenient = { gate: { existing_violations: 'warn' } } as const

  test('are new unless the baseline has one of that property, in any case', () => {
    expect([seen({}), seen({ base: once(-1) }), seen({ base: once(3) })]).toEqual([
      ['new blocks'],
      ['new blocks'],
      ['existing blocks'],
    ])
    expect(seen({ base: once(3), suite: lenient })).toEqual(['existing'])
    expect(
      seen({ cases: guarded.slice(0, 1), base: aPool(guarded, once(3)), suite: { ...lenient, cases: guarded } }),
    ).toEqual(['existing'])
  })

  test('are new again when the case or the suite violates more often, or the property has changed', () => {
    expect(seen({ base: once(3), suite: lenient, head: (i) => ({ guard: i === 0 ? 'ff' : 'pp' }) })).toEqual([
      'new blocks',
    ])
    expect(new Set(seen({ base: once(3), suite: lenient, head: () => ({ guard: 'fp' }) }))).toEqual(
      new Set(['new blocks']),
    )
    const changed = guarded.map((one) => ({ ...one, property_hashes: { guard: 'other' } }))
    expect(seen({ cases: changed, base: aPool(guarded, once(3)), suite: lenient })).toEqual(['new blocks'])
  })

  test('in a case that the baseline lacks are new if the suite now violates more often', () => {
    const added = (outcomes: string, old: (i: number) => { guard: string }) =>
      seen({
        cases: guarded.map((one) => ({ ...one, ...policy(10) })),
        base: aPool(guarded.slice(0, 3), old),
        suite: lenient,
        head: (i) => ({ guard: i === 3 ? outcomes : passes(10) }),
      })
    const always = (i: number) => ({ guard: i === 0 ? fails(20) : passes(20) })
    expect([added(fails(10), once(0)), added(`f${passes(9)}`, once(0)), added(fails(10), always)]).toEqual([
      ['new blocks'],
      ['existing'],
      ['existing'],
    ])
  })

  test('are waived to the end of the last day, where the waiver says', () => {
    const suite = (more: object) => ({
      waivers: [{ property: 'guard', reason: 'known', until: '2026-03-10', place: { file: 'x' }, ...more }],
    })
    const waivers = [{}, { slices: ['first'] }, { case_id: 'c1' }, { until: '2026-03-09' }]
    expect(waivers.flatMap((more) => seen({ suite: suite(more) }))).toEqual([
      'waived',
      'waived',
      'new blocks',
      'new blocks',
    ])
    expect(
      kindsOf(play({ cases: guarded, head: once(0), suite: suite({ until: '2026-03-09' }) }).decision.warnings),
    ).toEqual(['waiver_expired'])
    expect(
      play({ cases: guarded, head: once(0), suite: suite({ case_id: 'c1' }) }).gate.blocksAlready(guarded[1]!, 'guard'),
    ).toBe(false)
  })

  test('surely block unless they could be excused as existing', () => {
    const surely = (job: Partial<Play>) =>
      play({ cases: guarded, head: once(-1), ...job }).gate.blocksAlready(guarded[0]!, 'guard')
    expect([surely({ base: once(3) }), surely({ suite: lenient }), surely({ base: once(3), suite: lenient })]).toEqual([
      true,
      true,
      false,
    ])
  })

  test('count on a run that then crashed, and on all the runs of a case', () => {
    const crashed = play({
      cases: cases(1, () => ({ properties: [aProperty(), guard()] })),
      head: () => ({ correct: 'CC', guard: 'f-' }),
    })
    expect(kindsOf(crashed.decision.reasons)).toEqual(['violation', 'no_completed_run'])
    const wholeCase = {
      cases: cases(1, () => ({ properties: [guard({ scope: 'case' })] })),
      head: () => ({ guard: '--' }),
    }
    expect(reasonsOf({ ...wholeCase, finish: (tally) => (tally.caseOutcomes.guard = 'fail') })).toEqual(['violation'])
    expect(reasonsOf(wholeCase)).toEqual(['unchecked_invariant'])
  })
})

describe('missing evidence', () => {
  test('errors beyond max_error_rate are an error, and those within it a warning', () => {
    const job = (letters: string) => play({ cases: cases(1, () => policy(10)), head: () => letters }).decision
    expect([job(`T${passes(9)}`).verdict, kindsOf(job(`T${passes(9)}`).warnings)]).toEqual(['pass', ['errored_runs']])
    expect(job(`TC${passes(8)}`)).toMatchObject({ verdict: 'error', errors: 2, reasons: [{ kind: 'error_rate' }] })
  })

  test("a property's errors count from three, or when they are all its checks", () => {
    const job = (letters: string) => reasonsOf({ cases: cases(1, () => policy(letters.length)), head: () => letters })
    expect([job('eepp'), job('eeep'), job('e')]).toEqual([[], ['check_error_rate'], ['check_error_rate']])
  })

  test('a property that is not enforced cannot make the verdict an error', () => {
    expect(
      reasonsOf({
        cases: cases(2, () => ({ properties: [guard({ enforce: false })] })),
        head: () => ({ guard: 'ef' }),
      }),
    ).toEqual([])
  })

  test('one case without a completed run is an error, however many others pass', () => {
    expect(reasonsOf({ cases: cases(100), head: (i) => (i === 0 ? 'TT' : 'pp') })).toEqual(['no_completed_run'])
  })

  test('only cases that were unavailable throughout can be excused', () => {
    const job = (letters: string) => ({ cases: cases(2), head: (i: number) => (i === 0 ? letters : 'pp') })
    const ending = { accepted: [], withoutSecrets: true }
    expect([reasonsOf(job('UU')), reasonsOf({ ...job('UU'), ending }), reasonsOf({ ...job('UC'), ending })]).toEqual([
      ['unavailable'],
      [],
      ['no_completed_run'],
    ])
  })

  test('a budget that ends amid strong evidence is an error, if that test could block', () => {
    const job = { cases: cases(10), base: healthy, head: () => fails(10), budget: 30 }
    expect([reasonsOf(job), rowOf(play(job).decision).status]).toEqual([['budget_amid_evidence'], 'inconclusive'])
    expect(reasonsOf({ ...job, suite: { gate: { regressions: 'warn' } } })).toEqual([])
  })

  test('a budget that ends amid weak evidence leaves the test inconclusive', () => {
    const { decision } = play({ cases: cases(10), base: healthy, head: (i) => (i === 0 ? 'fppp' : 'pppp'), budget: 20 })
    expect([decision.verdict, rowOf(decision).status, kindsOf(decision.warnings)]).toEqual([
      'pass',
      'inconclusive',
      ['budget_ended'],
    ])
  })

  test('a test whose top-ups all ended in error is inconclusive, and one that errors merely thinned is steady', () => {
    const statusWith = (first: string) => {
      const { decision } = play({ cases: cases(100), base: healthy, head: (i) => (i === 0 ? first : passes(10)) })
      return [decision.verdict, decision.cases[0]!.properties.correct!.status]
    }
    expect(statusWith(`ff${'T'.repeat(8)}`)).toEqual(['pass', 'inconclusive'])
    expect(statusWith(`fT${passes(8)}`)).toEqual(['pass', 'steady'])
  })

  test('10,000 cases that fail alike give one notice', () => {
    const { decision } = play({ cases: cases(10_000), head: () => 'pp', budget: 1 })
    expect(decision.reasons).toMatchObject([
      { kind: 'budget_too_small', message: expect.stringContaining('9,999 cases') },
    ])
  })
})

describe('floors', () => {
  const floored = cases(1, () => ({ properties: [aProperty({ require: { share: 0.9, runs: 20, text: '18/20' } })] }))

  test('`require` holds as written, with the chance of missing it at the baseline rate', () => {
    const job = (failures: number) =>
      play({ cases: floored, base: () => `f${passes(19)}`, head: () => fails(failures) + passes(20 - failures) })
        .decision
    expect([job(2).verdict, kindsOf(job(3).reasons)]).toEqual(['pass', ['floor']])
    expect(job(2).floors[0]!.chance).toBeCloseTo(1 - 0.95 ** 20 - 0.95 ** 19 - 190 * 0.05 ** 2 * 0.95 ** 18, 12)
    expect(kindsOf(job(2).warnings)).toContain('noisy_floors')
  })

  test('`require` on fewer runs than it asks for is judged by its share, with a warning', () => {
    const job = (letters: string) => play({ cases: floored, base: healthy, head: () => letters }).decision
    expect(job(`e${passes(19)}`).warnings).toContainEqual(
      expect.objectContaining({ kind: 'thin_floor', message: expect.stringContaining('19 runs for `18/20`') }),
    )
    expect(job(`e${passes(19)}`).verdict).toBe('pass')
    expect(kindsOf(job(passes(20)).warnings)).not.toContain('thin_floor')
  })

  test('a floor on which no check could be made is an error, however few those checks are', () => {
    const head = (i: number) => (i === 0 ? 'ee' : 'pp')
    const sliced = cases(20, (i) => ({ slices: [i === 0 ? 'rare' : 'usual'] }))
    const required = cases(20, () => ({ properties: [aProperty({ require: { share: 1, runs: 2, text: '2/2' } })] }))
    expect(reasonsOf({ cases: sliced, head })).toEqual(['unchecked_slice'])
    expect(reasonsOf({ cases: sliced, head, suite: { gate: { floors: { rare: 0.9 } } } })).toEqual(['unchecked_slice'])
    expect(reasonsOf({ cases: required, head })).toEqual(['unchecked_floor'])
  })

  test("a slice's floor covers new cases too, and a rate that equals it keeps it", () => {
    const job = (failing: number) => ({
      cases: cases(10),
      base: aPool(cases(5), healthy),
      head: (i: number) => (i >= 10 - failing ? 'ff' : 'pp'),
      suite: { gate: { floors: { all: 0.7 } } },
    })
    expect([reasonsOf(job(3)), reasonsOf(job(4))]).toEqual([[], ['floor']])
  })

  test('a part of a slice is not held to the floor of the whole', () => {
    const all = cases(10, () => ({ slices: ['s'] }))
    const { decision } = play({
      cases: all.slice(0, 1),
      head: () => 'ff',
      suite: { cases: all, gate: { floors: { s: 0.7 } } },
    })
    expect([decision.verdict, kindsOf(decision.warnings)]).toEqual(['pass', ['floor_not_checked']])
  })
})
