import type { RunRecord } from '../../../src/domain/run.ts'
import { emptyTally } from '../../../src/domain/tally.ts'
import { decide } from '../../../src/gate/decide.ts'
import { createGate } from '../../../src/gate/gate.ts'
import type { Random } from '../../../src/stats/random.ts'
import { CHANGES, changed, scenario } from './scenarios.ts'
import { draw, NOW, poolOf } from './simulate.ts'

const CASES = 10_000
const SLICES = 50
const ROUTES = [['search'], ['search', 'answer'], []]

/**
 * The seconds that the gate takes over 10,000 flaky cases in 50 slices, from its making to its decision. All of them
 * fall a little, so that every round is needed, and every run has metrics and a route.
 */
export async function secondsForLargeSuite(random: Random): Promise<number> {
  const base = scenario(
    CASES,
    (i) => [`slice${i % SLICES}`],
    (i) => [0.5 + (0.45 * (i % 97)) / 96],
  )
  const { suite, rates } = changed(base, CHANGES.diffuse5)
  const runsAt = (own: number[], count: number): RunRecord[] =>
    Array.from({ length: count }, (_, index) => ({
      run: index + 1,
      outcomes: draw(own, random).outcomes,
      metrics: { output_chars: Math.round(200 + 100 * random()), latency_ms: 500 + 400 * random() },
      route: ROUTES[Math.floor(random() * ROUTES.length)],
    }))
  const baseline = poolOf(suite.cases, (index) => runsAt(base.rates[index]!, 20))
  const tallies = suite.cases.map(emptyTally)
  const waiting = new Map(tallies.map((tally, index) => [tally, runsAt(rates[index]!, 10)]))

  const started = performance.now()
  const gate = createGate({ suite, tallies, baseline, job: 'check', now: NOW })
  for (let orders = gate.nextRound(); orders.length > 0; orders = gate.nextRound()) {
    for (const { tally, upTo } of orders) tally.runs.push(...waiting.get(tally)!.slice(tally.runs.length, upTo))
  }
  if (decide('check', gate.assess({ budgetEnded: false }).findings).verdict !== 'block')
    throw new Error('The large suite should have regressed.')
  return (performance.now() - started) / 1000
}
