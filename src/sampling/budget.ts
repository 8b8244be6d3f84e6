import type { Case } from '../domain/case.ts'
import type { CheckedRun } from '../domain/run.ts'
import type { Budget } from '../domain/suite.ts'
import { isRecorded } from '../gate/planned-runs.ts'
import type { Admit } from './sampler.ts'
import { spentOn } from './spend.ts'

/** What ended the budget. `unknown_cost` is a budget in dollars for runs that report no cost. */
export type BudgetEnd = keyof Budget | 'unknown_cost'

export interface Meter {
  /** Undefined without a budget. */
  admit?: Admit
  /** Counts a run that was admitted. */
  settle(testCase: Case, run: CheckedRun): void
  /** Counts a run that a shard made. */
  charge(testCase: Case, run: CheckedRun): void
  ended(): BudgetEnd | undefined
}

interface Clock {
  nowMs(): number
  /** The cost of one run of a case, as far as the baseline knows it. */
  expectedUsd(testCase: Case): number | undefined
}

/** Admits a run only if the budget can still pay for it and for those in flight. */
export function createMeter(budget: Budget, clock: Clock): Meter {
  const deadlineMs = clock.nowMs() + (budget.minutes ?? Infinity) * 60_000
  let runs = 0
  let inFlight = 0
  let spentUsd = 0
  let dearestUsd: number | undefined
  let latestMs = 0
  let ended: BudgetEnd | undefined
  let waiting: (() => void)[] = []

  function count(testCase: Case, run: CheckedRun): void {
    const costUsd = costOf(testCase, run)
    if (costUsd === null && budget.usd !== undefined) ended ??= 'unknown_cost'
    spentUsd += costUsd ?? 0
    if (!run.error && costUsd !== null) dearestUsd = Math.max(dearestUsd ?? 0, costUsd)
    if (!isRecorded(testCase)) latestMs = run.latency_ms ?? 0
  }

  function obstacle(testCase: Case): BudgetEnd | 'wait' | undefined {
    if (!isRecorded(testCase) && runs >= (budget.runs ?? Infinity)) return 'runs'
    if (clock.nowMs() + latestMs > deadlineMs) return 'minutes'
    if (budget.usd === undefined) return undefined
    // Until one run has shown its cost, they are made one at a time: the change may have made them dearer.
    if (dearestUsd === undefined && inFlight > 0) return 'wait'
    const eachUsd = Math.max(dearestUsd ?? 0, isRecorded(testCase) ? 0 : (clock.expectedUsd(testCase) ?? 0))
    if (spentUsd + (inFlight + 1) * eachUsd <= budget.usd * (1 + 1e-9)) return undefined
    return inFlight > 0 ? 'wait' : 'usd'
  }

  async function admit(testCase: Case): Promise<boolean> {
    let found = ended ?? obstacle(testCase)
    while (found === 'wait') {
      await new Promise<void>((resolve) => waiting.push(resolve))
      found = ended ?? obstacle(testCase)
    }
    ended = found
    if (ended) return false
    if (!isRecorded(testCase)) runs++
    inFlight++
    return true
  }

  const limited = Object.values(budget).some((limit) => limit !== undefined)
  return {
    admit: limited ? admit : undefined,
    ended: () => ended,
    settle(testCase, run) {
      if (!limited) return
      count(testCase, run)
      inFlight--
      for (const wake of waiting) wake()
      waiting = []
    },
    charge(testCase, run) {
      count(testCase, run)
      if (!isRecorded(testCase)) runs++
    },
  }
}

/** A recorded reply was paid for elsewhere: only its checks cost this job anything. */
function costOf(testCase: Case, run: CheckedRun): number | null {
  if (!isRecorded(testCase)) return spentOn(run).cost_usd
  return run.check_usage ? (run.check_usage.cost_usd ?? null) : 0
}
