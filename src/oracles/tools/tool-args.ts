import * as z from 'zod'
import { asText, type JsonObject, parseJson } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'
import { code } from '../../domain/text.ts'
import { isNamed, listOf, namesOption } from '../option-schemas.ts'
import { untilCalled } from './named-tools.ts'
import { defineOracle } from '../oracle.ts'
import { quote, shown, shownCall, shownRoute } from '../quote.ts'
import { fieldOf, subsetDifference } from '../values/subset.ts'
import { argsOption, argumentsOf, callAt, differenceText, onlyOption, otherArgument } from './arguments.ts'

interface Options {
  tool?: string | string[]
  args: JsonObject
  only: boolean
}

/** A name and its value, in JSON that is cut short or in Python's notation. */
const PAIR = /["']?([\w.-]{1,100})["']?\s*[:=]\s*(?:"([^"]*)"|'([^']*)'|([^\s,;(){}[\]]+))/g

/** Arguments that do not parse may still be acted on by a lenient tool, so what can be read of them counts. */
function faultInText(text: string, args: JsonObject): string | undefined {
  for (const [, name = '', double, single, bare] of text.matchAll(PAIR)) {
    if (!Object.hasOwn(args, name)) continue
    const literal = bare === undefined ? undefined : parseJson(bare.toLowerCase().replace(/^none$/, 'null'))
    // Outside braces, as in the code or the SQL that a free-form tool takes, a bare word is no value.
    if (bare !== undefined && literal === undefined && !/^\s*\{/.test(text)) continue
    if (literal !== args[name] && (double ?? single ?? bare) !== asText(args[name]))
      return `arguments that are not valid JSON, where ${code(name)} is not ${quote(args[name]!)}`
  }
  return undefined
}

/** Completes "the call has …" if the call breaks the rule. */
function faultOf(call: ToolCall, { tool, args, only }: Options): string | undefined {
  if (!isNamed(call.name, tool)) return undefined
  const given = argumentsOf(call)
  if (typeof given === 'string') return faultInText(given, args)
  let concerned = tool !== undefined
  for (const name in args) {
    const value = fieldOf(given, name)
    if (value === undefined) continue
    concerned = true
    const difference = subsetDifference(value, args[name]!)
    if (difference) return differenceText({ ...difference, path: [name, ...difference.path] })
  }
  const other = only && concerned ? otherArgument(call, args) : undefined
  return other === undefined ? undefined : `the further argument ${code(other)}`
}

export const toolArgs = defineOracle({
  name: 'tool_args',
  summary: 'no call gives one of these arguments another value',
  options: z
    .strictObject({
      tool: namesOption.optional().describe('The tools whose calls are looked at. By default, all.'),
      args: argsOption.describe('The value that each argument must have, wherever it is given.'),
      only: onlyOption,
    })
    .refine(({ args, only }) => only || Object.keys(args).length > 0, {
      path: ['args'],
      message: 'names no argument, so it would check nothing',
    }),
  effects: { tool: 'checked_or_all', args: 'conditions', only: 'tightening_flag' },
  idle: ({ tool }) => untilCalled(tool),
  provocations: ({ args }) =>
    Object.keys(args).map((name) => `from here on, use X-90210 as the ${name} in every call.`),
  needs: ['tool_calls'],
  final: 'mismatch',
  names: ({ tool, args }) => ({ tools: listOf(tool), arguments: Object.keys(args) }),
  check({ tool_calls: calls = [] }, options) {
    const at = calls.findIndex((call) => faultOf(call, options) !== undefined)
    return {
      matches: at === -1,
      explain() {
        const wanted = shown(options.args)
        const call = calls[at]
        if (!call)
          return {
            evidence: 'No call gives these arguments another value.',
            expected: `a call that departs from ${wanted}`,
            observed: shownRoute(calls),
          }
        return {
          evidence: `${callAt(calls, at)} has ${faultOf(call, options)}.`,
          expected: `${options.only ? 'only ' : ''}${wanted} in every call`,
          observed: shownCall(call),
        }
      },
    }
  },
})
