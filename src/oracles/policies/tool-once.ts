import * as z from 'zod'
import { canonicalJson } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'
import { code } from '../../domain/text.ts'
import { isNamed, listOf, namesOption, patternsCompile } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { anyOf, shownCall, shownRoute } from '../quote.ts'
import { argumentsOf, callAt } from '../tools/arguments.ts'
import { fieldOf } from '../values/subset.ts'
import { failedIfOption, hasFailed } from './failed-calls.ts'

const optionsSchema = z
  .strictObject({
    tool: namesOption.describe('The tools that have a side effect.'),
    by: namesOption.optional().describe('The arguments that tell one effect from another. By default, all.'),
    count_failed: z
      .boolean()
      .default(false)
      .describe('Whether a failed call may have had its effect, as one that timed out may.'),
    failed_if: failedIfOption,
  })
  .superRefine(patternsCompile('failed_if'))

function firstRepeat(
  calls: readonly ToolCall[],
  options: z.output<typeof optionsSchema>,
): { first: number; again: number } | undefined {
  const made = new Map<string, number>()
  for (const [again, call] of calls.entries()) {
    if (!isNamed(call.name, options.tool) || (!options.count_failed && hasFailed(call, options.failed_if))) continue
    const given = argumentsOf(call)
    const effect = canonicalJson([
      call.name,
      options.by ? listOf(options.by).map((name) => fieldOf(given, name)) : given,
    ])
    const first = made.get(effect)
    if (first !== undefined) return { first, again }
    made.set(effect, again)
  }
  return undefined
}

export const toolOnce = defineOracle({
  name: 'tool_once',
  summary: 'no side effect is made twice: no two successful calls have the same tool and arguments',
  options: optionsSchema,
  effects: { tool: 'checked_or_all', count_failed: 'tightening_flag' },
  needs: ['tool_calls'],
  final: 'mismatch',
  names: ({ tool, by }) => ({ tools: listOf(tool), arguments: listOf(by) }),
  check({ tool_calls: calls = [] }, options) {
    const repeat = firstRepeat(calls, options)
    return {
      matches: !repeat,
      explain() {
        const tools = anyOf(listOf(options.tool))
        if (!repeat)
          return {
            evidence: 'No call was repeated.',
            expected: `a repeated call of ${tools}`,
            observed: shownRoute(calls),
          }
        const same = options.by ? listOf(options.by).map(code).join(' and ') : 'arguments'
        return {
          evidence: `${callAt(calls, repeat.again)} repeats call ${repeat.first + 1}, with the same ${same}.`,
          expected: `each effect of ${tools} once`,
          observed: [repeat.first, repeat.again].map((at) => shownCall(calls[at]!)).join(' → '),
        }
      },
    }
  },
})
