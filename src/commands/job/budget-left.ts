import type { Budget } from '../../domain/suite.ts'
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
