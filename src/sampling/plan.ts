import type { Case } from '../domain/case.ts'
import { deriveSeed } from '../domain/hash.ts'
import type { Order } from '../domain/tally.ts'

export interface PlannedRun {
  case: Case
  run: number
  seed: number
}

/** Run number `run` of a case, in a job with this seed. */
export function plannedRun(testCase: Case, run: number, jobSeed: number): PlannedRun {
  return { case: testCase, run, seed: deriveSeed(jobSeed, testCase.id, run) }
}

export function runsIn(orders: Order[]): number {
  return orders.reduce((sum, { tally, upTo }) => sum + Math.max(0, upTo - tally.runs.length), 0)
}

/** The runs of one case after another, which lets a provider's prompt cache work. */
export function* caseByCase(orders: Order[], seed: number): Iterable<PlannedRun> {
  for (const { tally, upTo } of orders) {
    for (let run = tally.runs.length + 1; run <= upTo; run++) yield plannedRun(tally.case, run, seed)
  }
}

/** One run of every case, the neediest first, and then the next: a budget that ends midway leaves the cases even. */
export function* evenly(orders: Order[], seed: number): Iterable<PlannedRun> {
  let open = orders.map(({ tally, upTo }) => ({ testCase: tally.case, made: tally.runs.length, upTo }))
  open.sort((a, b) => b.upTo - b.made - (a.upTo - a.made))
  while (open.length > 0) {
    open = open.filter(({ made, upTo }) => made < upTo)
    for (const entry of open) yield plannedRun(entry.testCase, ++entry.made, seed)
  }
}
