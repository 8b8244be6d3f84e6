import * as z from 'zod'
import { code, plural } from '../../domain/text.ts'
import { isNamed, listOf, namesOption } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { anyOf, shownRoute } from '../quote.ts'

export const toolBudget = defineOracle({
  name: 'tool_budget',
  summary: 'there are at most `max` calls',
  options: z.strictObject({
    tool: namesOption.optional().describe('The tools whose calls count. By default, all.'),
    max: z.int().min(0).describe('The most calls that match, failed ones included.'),
  }),
  effects: { tool: 'checked_or_all', max: 'upper_bound' },
  needs: ['tool_calls'],
  final: 'mismatch',
  names: ({ tool }) => ({ tools: listOf(tool) }),
  check({ tool_calls: calls = [] }, { tool, max }) {
    const counted = tool === undefined ? calls : calls.filter(({ name }) => isNamed(name, tool))
    const matches = counted.length <= max
    return {
      matches,
      explain() {
        const made = plural(counted.length, 'call')
        const expected = `${matches ? 'more than' : 'at most'} ${plural(max, 'call')}`
        return {
          evidence: `The run made ${made} of ${tool ? anyOf(listOf(tool).map(code)) : 'tools'}; expected ${expected}.`,
          expected,
          observed: counted.length === 0 ? made : `${made}: ${shownRoute(counted)}`,
        }
      },
    }
  },
})
