import * as z from 'zod'
import { defineOracle } from '../oracle.ts'
import { known, withinBudget } from './within-budget.ts'

/** Costs are sums of fractions, and three calls of $0.10 must not exceed $0.30. */
function rounded(usd: number): number {
  return Number(usd.toFixed(9))
}

export const costBudget = defineOracle({
  name: 'cost_budget',
  summary: 'the run cost at most `max_usd`',
  options: z.strictObject({
    max_usd: z.number().min(0).describe("The highest cost that matches, in dollars. Judges' calls do not count."),
  }),
  effects: { max_usd: 'upper_bound' },
  needs: ['usage'],
  check({ usage = {} }, { max_usd }) {
    const cost = known(usage.cost_usd, 'cost_usd', "Return it in the target's reply, or give the model a `price`.")
    return withinBudget('cost', rounded(cost), max_usd, (usd) => `$${usd}`)
  },
})
