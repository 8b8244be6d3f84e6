import type { Usage } from '../domain/reply.ts'
import type { Result } from '../domain/result.ts'
import type { CheckedRun, Run } from '../domain/run.ts'

export type Spent = Result['spent']

export const NOTHING_SPENT: Spent = { calls: 0, tokens: 0, cost_usd: 0 }

/** What a run took, with its retries, follow-ups and checks. One part that is unknown makes the whole unknown. */
export function spentOn(run: CheckedRun): Spent {
  const paid = run.reused?.whole ? [] : [run, ...Object.values(run.follow_ups ?? {})]
  const spent = paid.map(spentOnTarget).reduce(addSpent, NOTHING_SPENT)
  return run.check_usage ? addSpent(spent, fromUsage(0, run.check_usage)) : spent
}

export function addSpent(a: Spent, b: Spent): Spent {
  const sum: Spent = {
    calls: a.calls + b.calls,
    tokens: add(a.tokens, b.tokens),
    cost_usd: add(a.cost_usd, b.cost_usd),
  }
  const knownUsd = knownCost(a) + knownCost(b)
  if (sum.cost_usd === null && knownUsd > 0) sum.known_cost_usd = knownUsd
  return sum
}

function knownCost(spent: Spent): number {
  return spent.cost_usd ?? spent.known_cost_usd ?? 0
}

function spentOnTarget(run: Run): Spent {
  if (run.error?.kind === 'unavailable' && !run.usage) return NOTHING_SPENT
  const calls = (run.turns?.length || 1) + (run.retries?.length ?? 0)
  // A failed run seldom reports its usage. Counting that as unknown would hide the cost of all the others.
  if (run.error && !run.usage) return { ...NOTHING_SPENT, calls }
  return fromUsage(calls, run.usage ?? {})
}

export function fromUsage(calls: number, usage: Usage): Spent {
  return {
    calls,
    tokens: add(usage.input_tokens ?? null, usage.output_tokens ?? null),
    cost_usd: usage.cost_usd ?? null,
  }
}

function add(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b
}
