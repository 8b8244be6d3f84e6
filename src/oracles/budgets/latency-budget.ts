import * as z from 'zod'
import { formatCount } from '../../domain/text.ts'
import { defineOracle } from '../oracle.ts'
import { withinBudget } from './within-budget.ts'

export const latencyBudget = defineOracle({
  name: 'latency_budget',
  summary: 'the reply took at most `max_ms`',
  options: z.strictObject({
    max_ms: z.number().positive().describe('The longest time that matches, in milliseconds.'),
  }),
  effects: { max_ms: 'upper_bound' },
  needs: ['latency_ms'],
  check: ({ latency_ms = 0 }, { max_ms }) =>
    withinBudget('took', latency_ms, max_ms, (ms) => `${formatCount(Math.ceil(ms))} ms`),
})
