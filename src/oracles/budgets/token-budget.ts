import * as z from 'zod'
import { plural } from '../../domain/text.ts'
import { defineOracle } from '../oracle.ts'
import { known, withinBudget } from './within-budget.ts'

const COUNTED = {
  total: ['input_tokens', 'output_tokens'],
  input: ['input_tokens'],
  output: ['output_tokens'],
} as const

export const tokenBudget = defineOracle({
  name: 'token_budget',
  summary: 'the run used at most `max` tokens',
  options: z.strictObject({
    max: z.int().min(0).describe('The most tokens that match.'),
    of: z.enum(['total', 'input', 'output']).default('total').describe('Which tokens count.'),
  }),
  effects: { max: 'upper_bound' },
  needs: ['usage'],
  check({ usage = {} }, { max, of }) {
    let used = 0
    for (const name of COUNTED[of]) used += known(usage[name], name, "Return it in the target's reply.")
    return withinBudget('used', used, max, (tokens) => plural(tokens, of === 'total' ? 'token' : `${of} token`))
  },
})
