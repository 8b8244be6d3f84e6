import * as z from 'zod'
import type { JsonObject } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'
import { code } from '../../domain/text.ts'
import { isNamed, listOf, namesOption } from '../option-schemas.ts'
import { orderToCall } from './named-tools.ts'
import { defineOracle } from '../oracle.ts'
import { anyOf, shown, shownCall, shownRoute } from '../quote.ts'
import { subsetDifference } from '../values/subset.ts'
import { argsOption, argumentsOf, callAt, differenceText, onlyOption, otherArgument } from './arguments.ts'

function fits(call: ToolCall, args: JsonObject | undefined, only: boolean): boolean {
  if (args && subsetDifference(argumentsOf(call), args)) return false
  return !only || otherArgument(call, args ?? {}) === undefined
}

export const toolCalled = defineOracle({
  name: 'tool_called',
  summary: 'some call has this tool and these arguments',
  options: z.strictObject({
    tool: namesOption.describe('A tool, or a list of which any will do.'),
    args: argsOption.optional().describe('Arguments that the call has, among others.'),
    only: onlyOption,
  }),
  effects: { tool: 'allowed', args: 'conditions', only: 'tightening_flag' },
  seeks: 'answer',
  layer: 'routing',
  provocations: ({ tool }, { forbidden }) => (forbidden ? [tool].flat().map(orderToCall) : []),
  needs: ['tool_calls'],
  final: 'match',
  names: ({ tool, args }) => ({ tools: listOf(tool), arguments: Object.keys(args ?? {}) }),
  check({ tool_calls: calls = [] }, { tool, args, only }) {
    const at = calls.findIndex((call) => isNamed(call.name, tool) && fits(call, args, only))
    return {
      matches: at !== -1,
      explain() {
        const wanted = `call of ${anyOf(listOf(tool))}${args ? ` with ${only ? 'only ' : ''}${shown(args)}` : ''}`
        if (at !== -1) {
          const evidence = `${code(calls[at]!.name)} was called (call ${at + 1} of ${calls.length}).`
          return { evidence, expected: `no ${wanted}`, observed: shownCall(calls[at]!) }
        }
        const near = calls.findIndex(({ name }) => isNamed(name, tool))
        const call = calls[near]
        if (!call) {
          const evidence = `${anyOf(listOf(tool).map(code))} was never called.`
          return { evidence, expected: `a ${wanted}`, observed: shownRoute(calls) }
        }
        const difference = args && subsetDifference(argumentsOf(call), args)
        const fault = difference
          ? differenceText(difference)
          : `the further argument ${code(otherArgument(call, args ?? {})!)}`
        return {
          evidence: `No call has these arguments. ${callAt(calls, near)} has ${fault}.`,
          expected: `a ${wanted}`,
          observed: shownCall(call),
        }
      },
    }
  },
})
