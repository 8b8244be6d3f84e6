import { expect, test } from 'vitest'
import { cases, fails, passes, play, runsOf } from '#testing/gates'
import type { RunRecord } from '../../domain/run.ts'
import { type Random, seededRandom } from '../../stats/random.ts'

type Measure = (caseIndex: number, runIndex: number, random: Random) => Partial<RunRecord>

const suite = cases(60, (i) => ({ slices: [`topic${i % 3}`] }))

function shiftsOf(before: Measure, after: Measure, seed = 1, letters = passes(10)) {
  const random = seededRandom(seed)
  const runs = (all: string, measure: Measure) => (i: number) =>
    runsOf(all).map((run, n) => ({ ...run, ...measure(i, n, random) }))
  return play({ cases: suite, base: runs(passes(20), before), head: runs(letters, after) }).decision.shifts
}

const named = (shifts: ReturnType<typeof shiftsOf>) =>
  shifts.map((one) => [one.metric, one.slice, one.kind, one.category].join(' ').trim())
const length =
  (factor: (i: number, n: number) => number): Measure =>
  (i, n, random) => ({
    metrics: { output_chars: Math.round(factor(i, n) * (100 + 10 * i) * (0.8 + 0.4 * random())) },
  })
/** The shifts of latency where every run also does twice the work. */
function ofLatency(before: Measure, after: Measure) {
  const working =
    (measure: Measure, tokens: number): Measure =>
    (...args) => ({ metrics: { ...measure(...args).metrics, tokens } })
  return named(shiftsOf(working(before, 100), working(after, 200))).filter((name) => name.startsWith('latency'))
}
const usual = length(() => 1)

test('an unchanged system seldom shows any shift', () => {
  const everything: Measure = (i, _, random) => ({
    metrics: {
      output_chars: Math.round((50 + i) * Math.exp(2 * random())),
      latency_ms: 800 * random() * (random() < 0.03 ? 10 : 1),
      tool_calls: Number(random() < 0.05),
      tone: random() < 0.9 ? 'calm' : 'curt',
    },
    route: [['search'], ['search', 'refund'], []][Math.floor(random() * 3)],
  })
  const alarms = Array.from({ length: 60 }, (_, seed) => shiftsOf(everything, everything, seed)).filter(
    (shifts) => shifts.length > 0,
  )
  expect(alarms.length).toBeLessThanOrEqual(1)
})

test('a shift of the whole suite is told once, with its histogram, and one of a slice under its name', () => {
  const [shift, ...others] = shiftsOf(
    usual,
    length(() => 2),
  )
  expect([shift!.slice, others]).toEqual(['all', []])
  expect(shift!.current / shift!.baseline).toBeCloseTo(2, 1)
  expect(shift!.histogram!.current.reduce((a, b) => a + b)).toBe(120)
  expect(
    named(
      shiftsOf(
        usual,
        length((i) => (i % 3 === 1 ? 1.35 : 1)),
      ),
    ),
  ).toEqual(['output_chars topic1 level'])
})

test('a small shift, one that was merged already, and one in the top-up alone are not told', () => {
  expect(
    shiftsOf(
      usual,
      length(() => 1.08),
    ),
  ).toEqual([])
  expect(
    shiftsOf(
      length((_, n) => (n >= 18 ? 2 : 1)),
      length(() => 2),
    ),
  ).toEqual([])
  expect(
    shiftsOf(
      usual,
      length((_, n) => (n >= 2 ? 2 : 1)),
      1,
      fails(10),
    ),
  ).toEqual([])
})

test('latency must move by more than machines differ, and its tail counts too', () => {
  const latency =
    (ms: number, slowShare = 0): Measure =>
    (_, __, random) => ({ metrics: { latency_ms: ms * (1 + random()) * (random() < slowShare ? 10 : 1) } })
  expect(ofLatency(latency(2), latency(20))).toEqual([])
  expect(ofLatency(latency(500), latency(900))).toEqual(['latency_ms all level'])
  expect(ofLatency(latency(500), latency(500, 0.25))).toContain('latency_ms all tail')
})

test('latency that moves alone may be load, and is told only when the replies grow with it', () => {
  const replies =
    (ms: number, chars: number): Measure =>
    (_, __, random) => ({ metrics: { latency_ms: ms * (1 + random()), output_chars: chars * (1 + random()) } })
  const isTold = (chars: number) =>
    shiftsOf(replies(500, 100), replies(900, chars)).some(({ metric }) => metric === 'latency_ms')
  expect([100, 50, 200].map(isTold)).toEqual([false, false, true])
})

test("a slice's latency is held against the other cases of its job", () => {
  const latency =
    (ofSlice: number, ofOthers: number): Measure =>
    (i, _, random) => ({ metrics: { latency_ms: (i % 3 === 0 ? ofSlice : ofOthers) * (1 + random() / 10) } })
  expect(ofLatency(latency(1000, 1000), latency(1600, 1400))).toEqual([])
  expect(ofLatency(latency(1000, 1000), latency(1600, 1000))).toEqual(['latency_ms topic0 level'])
  expect(ofLatency(latency(1000, 2), latency(1600, 4))).toEqual(['latency_ms topic0 level'])
})

test('a spread that widens is told, and one that narrows is not', () => {
  const spread =
    (width: number): Measure =>
    (_, __, random) => ({ metrics: { score: 100 + width * (random() - 0.5) } })
  expect([named(shiftsOf(spread(20), spread(80))), shiftsOf(spread(80), spread(20))]).toEqual([
    ['score all spread'],
    [],
  ])
})

test('a tool that is called less is told once, not for each measure of the trace', () => {
  const searches =
    (share: number): Measure =>
    (_, __, random) => ({ route: random() < share ? ['search'] : [] })
  const shifts = shiftsOf(searches(0.8), searches(0.4))
  expect(named(shifts.filter(({ category }) => category === 'search'))).toEqual(['tool all share search'])
  expect(shifts.filter(({ slice }) => slice === 'all')).toHaveLength(1)
})

test('a share has its counts', () => {
  const searchesIn =
    (caseCount: number): Measure =>
    (i) => ({ route: i < caseCount ? ['search', 'search'] : [] })
  expect(shiftsOf(searchesIn(48), searchesIn(24)).find(({ metric }) => metric === 'tool')?.counts).toEqual({
    baseline: { in_category: 960, runs: 1200 },
    current: { in_category: 48, runs: 120 },
  })
})

test('a new kind of output is told from one run, unless new kinds turn up all the time', () => {
  const kind =
    (odd: (i: number, n: number) => string | undefined): Measure =>
    (i, n) => ({ metrics: { kind: odd(i, n) ?? 'answer' } })
  const oneRefusal = kind((i, n) => (i + n === 0 ? 'refusal' : undefined))
  const scattered = kind((i, n) => (n === 0 && i < 9 ? `odd${i}` : undefined))
  expect(
    named(
      shiftsOf(
        kind(() => undefined),
        oneRefusal,
      ),
    ),
  ).toEqual(['kind all new_category refusal'])
  expect(shiftsOf(scattered, oneRefusal)).toEqual([])
  expect(
    named(
      shiftsOf(
        scattered,
        kind((i, n) => (n === 0 && i < 8 ? 'refusal' : undefined)),
      ),
    ),
  ).toEqual(['kind all new_category refusal'])
})
