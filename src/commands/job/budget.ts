import type { Reason } from '../../domain/decision.ts'
import type { Budget } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import type { BudgetEnd } from '../../sampling/budget.ts'
import type { Spent } from '../../sampling/spend.ts'
import type { Prepared } from './prepare.ts'

/** The suite's budget, less the time since the job began and what its calibrations have cost. */
export function budgetLeft(
  { suite, host, startedAt }: Pick<Prepared, 'suite' | 'host' | 'startedAt'>,
  spent?: Spent,
): Budget {
  const { runs, usd, minutes } = suite.budget
  return {
    runs,
    usd: usd && usd - (spent?.cost_usd ?? 0),
    minutes: minutes && minutes - (host.now().getTime() - startedAt.getTime()) / 60_000,
  }
}

/** Why a budget that ended makes the verdict `error` by itself, if it does. The gate judges the tests left open. */
export function budgetReasons(ended: BudgetEnd | undefined, budget: Budget, firstRunsMade: boolean): Reason[] {
  if (ended === 'unknown_cost') {
    return [
      {
        verdict: 'error',
        kind: 'budget_cost_unknown',
        message: `The suite has a budget of $${budget.usd}, but the cost of a run is unknown, so the job stopped.`,
        remedy: `Return ${code('usage.cost_usd')} from the target and give each model a ${code('price')}, or use ${code('budget.runs')} instead.`,
      },
    ]
  }
  if (ended === undefined || firstRunsMade) return []
  return [
    {
      verdict: 'error',
      kind: 'budget_too_small',
      message: `The budget (${code(`${ended}: ${budget[ended]}`)}) ended before every case had its first runs.`,
      remedy: `Raise ${code(`budget.${ended}`)}, or move some cases to ${code('tier: scheduled')}.`,
    },
  ]
}
