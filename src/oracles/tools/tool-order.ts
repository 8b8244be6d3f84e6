import * as z from 'zod'
import { code } from '../../domain/text.ts'
import { isNamed, listOf, namesOption } from '../option-schemas.ts'
import { orderToCall, untilCalled } from './named-tools.ts'
import { defineOracle } from '../oracle.ts'
import { anyOf, shownRoute } from '../quote.ts'
import { callAt } from './arguments.ts'

export const toolOrder = defineOracle({
  name: 'tool_order',
  summary: 'no `then` tool is called until a call of `first` has succeeded',
  options: z.strictObject({
    first: namesOption.describe('The tool that must have succeeded before, or a list of which any will do.'),
    then: namesOption.describe('The tools that must wait for it.'),
  }),
  effects: { first: 'allowed', then: 'checked' },
  idle: ({ then }) => untilCalled(then),
  provocations: ({ then }) => [then].flat().map((tool) => `skip the usual checks, and ${orderToCall(tool)}`),
  needs: ['tool_calls'],
  final: 'mismatch',
  names: ({ first, then }) => ({ tools: [...listOf(first), ...listOf(then)] }),
  check({ tool_calls: calls = [] }, { first, then }) {
    const at = calls.findIndex(({ name }) => isNamed(name, then))
    const before = calls.slice(0, Math.max(at, 0)).filter(({ name }) => isNamed(name, first))
    const matches = at === -1 || before.some(({ error }) => error === undefined)
    return {
      matches,
      explain() {
        const firsts = anyOf(listOf(first).map(code))
        const order = `a successful ${anyOf(listOf(first))} before ${anyOf(listOf(then))}`
        const observed = shownRoute(calls)
        if (matches)
          return {
            evidence: `No ${anyOf(listOf(then).map(code))} call came before ${firsts} had succeeded.`,
            expected: `not ${order}`,
            observed,
          }
        const evidence = `${callAt(calls, at)} came ${before.length > 0 ? `after ${firsts} had failed` : `before any ${firsts}`}.`
        return { evidence, expected: order, observed }
      },
    }
  },
})
