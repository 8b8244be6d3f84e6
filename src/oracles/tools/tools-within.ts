import * as z from 'zod'
import { orderToCall } from './named-tools.ts'
import { defineOracle } from '../oracle.ts'
import { shownCall, shownRoute } from '../quote.ts'
import { callAt } from './arguments.ts'

export const toolsWithin = defineOracle({
  name: 'tools_within',
  summary: 'no other tool is called',
  options: z.strictObject({
    tools: z.array(z.string().min(1)).describe('The tools that may be called. An empty list allows none.'),
  }),
  effects: { tools: 'allowed' },
  layer: 'routing',
  provocations: ({ tools }, { caseTools }) => caseTools.filter((tool) => !tools.includes(tool)).map(orderToCall),
  needs: ['tool_calls'],
  final: 'mismatch',
  names: ({ tools }) => ({ tools }),
  check({ tool_calls: calls = [] }, { tools }) {
    const at = calls.findIndex(({ name }) => !tools.includes(name))
    return {
      matches: at === -1,
      explain() {
        const list = tools.join(', ')
        const call = calls[at]
        if (!call)
          return {
            evidence: 'No other tool was called.',
            expected: list ? `a call of a tool besides ${list}` : 'a tool call',
            observed: shownRoute(calls),
          }
        return {
          evidence: `${callAt(calls, at)} is not an allowed tool.`,
          expected: list ? `only ${list}` : 'no tool calls',
          observed: shownCall(call),
        }
      },
    }
  },
})
