import type { Case } from '../domain/case.ts'
import type { Usage } from '../domain/reply.ts'
import type { CheckedRun } from '../domain/run.ts'
import type { Budget } from '../domain/suite.ts'
import { spentOn } from './spend.ts'

/** What ended the budget. `unknown_cost` is a budget in dollars for runs that report no cost. */
export type BudgetEnd = keyof Budget | 'unknown_cost'

export interface Meter {
  /**
   * Asked before a run of a case or, with none, before the checks of a run that exists. It may wait for those in flight.
   * Undefined without a budget.
   */
  admit?: (testCase?: Case) => Promise<boolean>
  /** Counts what was admitted. Of a run that was not made here, only the checks cost anything. */
  settle(run: CheckedRun, wasMade: boolean): void
  /** Counts what was paid for without being admitted, as by a shard. */
  charge(run: CheckedRun, wasMade: boolean): void
  /** Counts a model call that was no run. */
  spend(usage: Usage): void
  ended(): BudgetEnd | undefined
}

interface Clock {
  now(): Date
  /** The cost of one run of a case, as far as the baseline knows it. */
  expectedUsd?(testCase: Case): number | undefined
  /** Once it aborts, the time is up. */
  wrapUp?: AbortSignal
}

/** Admits a run only if the budget can still pay for it and for those in flight. */
export function createMeter(budget: Budget, clock: Clock): Meter {
  const deadlineMs = clock.now().getTime() + (budget.minutes ?? Infinity) * 60_000
  let runs = 0
  let inFlight = 0
  let spentUsd = 0
  let dearestUsd: number | undefined
  let latestMs = 0
  let ended: BudgetEnd | undefined
  let waiting: (() => void)[] = []

  function count(costUsd: number | null, isTypical: boolean): void {
    if (costUsd === null && budget.usd !== undefined) ended ??= 'unknown_cost'
    spentUsd += costUsd ?? 0
    if (isTypical && costUsd !== null) dearestUsd = Math.max(dearestUsd ?? 0, costUsd)
  }

  function charge(run: CheckedRun, wasMade: boolean): void {
    const ofChecks = run.check_usage ? (run.check_usage.cost_usd ?? null) : 0
    count(wasMade ? spentOn(run).cost_usd : ofChecks, !run.error)
    if (!wasMade || run.reused?.whole) return
    runs++
    latestMs = run.latency_ms ?? 0
  }

  function obstacle(testCase: Case | undefined): BudgetEnd | 'wait' | undefined {
    // A run in flight may yet turn out to be reused, and so to be free.
    if (testCase && runs + inFlight >= (budget.runs ?? Infinity)) return inFlight > 0 ? 'wait' : 'runs'
    if (clock.now().getTime() + latestMs > deadlineMs) return 'minutes'
    if (budget.usd === undefined) return undefined
    // Until one run has shown its cost, they are made one at a time: the change may have made them dearer.
    if (dearestUsd === undefined && inFlight > 0) return 'wait'
    const eachUsd = Math.max(dearestUsd ?? 0, (testCase && clock.expectedUsd?.(testCase)) ?? 0)
    if (spentUsd + (inFlight + 1) * eachUsd <= budget.usd * (1 + 1e-9)) return undefined
    return inFlight > 0 ? 'wait' : 'usd'
  }

  async function admit(testCase?: Case): Promise<boolean> {
    let found = ended ?? obstacle(testCase)
    while (found === 'wait') {
      await new Promise<void>((resolve) => waiting.push(resolve))
      found = ended ?? obstacle(testCase)
    }
    ended = found
    if (!ended) inFlight++
    return !ended
  }

  const limited = Object.values(budget).some((limit) => limit !== undefined)
  return {
    admit: limited ? admit : undefined,
    ended: () => ended ?? (clock.wrapUp?.aborted ? 'minutes' : undefined),
    charge,
    spend: (usage) => count(usage.cost_usd ?? null, true),
    settle(run, wasMade) {
      if (!limited) return
      charge(run, wasMade)
      inFlight--
      for (const wake of waiting) wake()
      waiting = []
    },
  }
}
