import { aSuite } from '../../../fixtures/testing/samples.ts'
import type { RunRecord } from '../../../src/domain/run.ts'
import { RECHECK_RUNS } from '../../../src/domain/suite.ts'
import { emptyTally } from '../../../src/domain/tally.ts'
import { decide } from '../../../src/gate/decide.ts'
import { createGate } from '../../../src/gate/gate.ts'
import { recheckRounds } from '../../../src/gate/recheck.ts'
import type { Random } from '../../../src/stats/random.ts'
import { type Change, changed, type Scenario, scenario } from './scenarios.ts'
import { draw, drawBaseline, NOW, poolOf, pullRequest } from './simulate.ts'

const normal = (random: Random): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())

/** Since the baseline, the provider has moved every case's log-odds by one normal draw with this deviation. */
export async function underDrift(
  base: Scenario,
  change: Change,
  deviation: number,
  repetitions: number,
  random: Random,
): Promise<{ flagged: number; blocked: number; calls: number; rechecks: number }> {
  const sums = { flagged: 0, blocked: 0, calls: 0, rechecks: 0 }
  for (let repetition = 0; repetition < repetitions; repetition++) {
    const odds = Math.exp(deviation * normal(random))
    const drifted = changed(base, (rate) => (rate * odds) / (rate * odds + 1 - rate))
    const sides = { base: drifted, head: changed(drifted, change) }
    const { gate, calls } = await pullRequest(sides.head, drawBaseline(base, random), random)
    sums.calls += calls
    if (gate.flagged().length === 0) continue
    sums.flagged++
    const fresh = () => new Map(base.suite.cases.map((one) => [one.id, emptyTally(one)]))
    const today = { base: fresh(), head: fresh() }
    const rounds = recheckRounds(gate.flagged(), today, RECHECK_RUNS)
    let next = rounds.next()
    for (; !next.done; next = rounds.next()) {
      for (const side of ['base', 'head'] as const) {
        for (const id of next.value.ids) {
          const { runs } = today[side].get(id)!
          for (; runs.length < next.value.upTo; sums.rechecks++)
            runs.push(draw(sides[side].rates[Number(id.slice(1))]!, random))
        }
      }
    }
    sums.blocked += Number(next.value.some(({ confirmed }) => confirmed))
  }
  return Object.fromEntries(Object.entries(sums).map(([key, sum]) => [key, sum / repetitions])) as typeof sums
}

/** Fifty cases under `cost_usd: { rise: 10% }`. Their costs differ tenfold, and a run's varies by 25%. */
export function blockedForCost(factor: number, repetitions: number, random: Random): number {
  const { cases } = scenario(
    50,
    (at) => [`topic${at % 5}`],
    () => [1],
  ).suite
  const suite = aSuite({ cases, gate: { metrics: { cost_usd: { way: 'rise', by: 0.1, relative: true } } } })
  const runOf = (at: number, times: number): RunRecord => ({
    ...draw([0.9], random),
    metrics: { cost_usd: times * 0.001 * (1 + (at % 10)) * Math.exp(0.25 * normal(random)) },
  })
  let blocked = 0
  for (let repetition = 0; repetition < repetitions; repetition++) {
    const baseline = poolOf(cases, (at) => Array.from({ length: 20 }, () => runOf(at, 1)))
    const tallies = cases.map(emptyTally)
    const gate = createGate({ suite, tallies, baseline, job: 'check', now: NOW })
    for (let orders = gate.nextRound(); orders.length > 0; orders = gate.nextRound())
      for (const { tally, upTo } of orders)
        while (tally.runs.length < upTo) tally.runs.push(runOf(tallies.indexOf(tally), factor))
    blocked += Number(decide('check', gate.assess({ budgetEnded: false }).findings).verdict === 'block')
  }
  return blocked / repetitions
}
