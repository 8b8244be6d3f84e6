import type { Pool, PooledCase } from '../../../src/domain/baseline.ts'
import type { Case } from '../../../src/domain/case.ts'
import type { RunRecord } from '../../../src/domain/run.ts'
import { emptyTally } from '../../../src/domain/tally.ts'
import { decide } from '../../../src/gate/decide.ts'
import { createGate, type Gate } from '../../../src/gate/gate.ts'
import type { Random } from '../../../src/stats/random.ts'
import type { Change, Scenario } from './scenarios.ts'
import { changed } from './scenarios.ts'

export const NOW = new Date('2026-01-01T00:00:00Z')
const CREATED_AT = NOW.toISOString()
/** The full decision costs more than the sampling, so it only checks every so many verdicts. */
const DECIDE_EVERY = 100

// One record for each combination of outcomes, by the bits of its failures: the draws then allocate nothing.
const records: RunRecord[][] = []

export function recordOf(failures: number, properties: number): RunRecord {
  records[properties] ??= Array.from({ length: 2 ** properties }, (_, bits) => {
    const outcomes = Array.from({ length: properties }, (_, k) => [`p${k}`, (bits >> k) & 1 ? 'fail' : 'pass'] as const)
    return { run: 0, outcomes: Object.fromEntries(outcomes), metrics: {} }
  })
  return records[properties][failures]!
}

export function draw(rates: readonly number[], random: Random): RunRecord {
  let failures = 0
  for (let k = 0; k < rates.length; k++) if (random() >= rates[k]!) failures |= 1 << k
  return recordOf(failures, rates.length)
}

export function poolOf(cases: readonly Case[], runsOf: (index: number) => RunRecord[]): Pool {
  const pooled = new Map<string, PooledCase>()
  for (const [index, { id, hash, property_hashes }] of cases.entries()) {
    const runs = runsOf(index)
    pooled.set(id, {
      hash,
      property_hashes,
      runs,
      caseOutcomes: {},
      samples: [],
      environment: {},
      updated_at: CREATED_AT,
    })
  }
  return { created_at: CREATED_AT, cases: pooled }
}

export function drawBaseline({ suite, rates }: Scenario, random: Random): Pool {
  return poolOf(suite.cases, (index) => {
    const runs: RunRecord[] = []
    while (runs.length < suite.cases[index]!.sampling_policy.baseline_runs) runs.push(draw(rates[index]!, random))
    return runs
  })
}

/** One pull request, through the product's own gate and rounds. Only the target is simulated. */
export async function pullRequest(
  { suite, rates }: Scenario,
  baseline: Pool,
  random: Random,
): Promise<{ gate: Gate; calls: number }> {
  const tallies = suite.cases.map(emptyTally)
  const ratesOf = new Map(tallies.map((tally, index) => [tally, rates[index]!]))
  const gate = createGate({ suite, tallies, baseline, job: 'check', now: NOW })
  let calls = 0
  for (let orders = gate.nextRound(); orders.length > 0; orders = gate.nextRound()) {
    for (const { tally, upTo } of orders) {
      const own = ratesOf.get(tally)!
      for (; tally.runs.length < upTo; calls++) tally.runs.push(draw(own, random))
    }
  }
  return { gate, calls }
}

export interface Measured {
  blocked: number
  meanCalls: number
}

/** Pull requests with this change, each against a fresh baseline unless one is given. */
export async function simulate(
  base: Scenario,
  change: Change,
  repetitions: number,
  random: Random,
  baseline?: Pool,
): Promise<Measured> {
  const head = changed(base, change)
  let blocked = 0
  let totalCalls = 0
  for (let repetition = 0; repetition < repetitions; repetition++) {
    const { gate, calls } = await pullRequest(head, baseline ?? drawBaseline(base, random), random)
    const blocks = gate.flagged().length > 0
    if (
      repetition % DECIDE_EVERY === 0 &&
      (decide('check', gate.assess({ budgetEnded: false }).findings).verdict === 'block') !== blocks
    ) {
      throw new Error('The verdict disagrees with the flagged tests.')
    }
    blocked += Number(blocks)
    totalCalls += calls
  }
  return { blocked: blocked / repetitions, meanCalls: totalCalls / repetitions }
}
