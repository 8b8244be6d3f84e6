import * as z from 'zod'
import type { ToolCall } from '../../domain/reply.ts'
import { code } from '../../domain/text.ts'
import { suggestName } from '../../files/unknown-name.ts'
import { defineOracle } from '../oracle.ts'
import { shownRoute } from '../quote.ts'
import { callAt } from '../tools/arguments.ts'

const stateSchema = z.strictObject({
  allow: z.array(z.string()).default([]).describe('The tools that may be called here, and leave the state as it is.'),
  next: z
    .record(z.string(), z.string())
    .default({})
    .describe('The tools that may be called here, each with the state that its success leads to.'),
})

const optionsSchema = z
  .strictObject({
    initial: z.string().describe('The state before the first call.'),
    states: z.record(z.string(), stateSchema).describe('The states by name.'),
    always: z.array(z.string()).default([]).describe('The tools that may be called in every state.'),
  })
  .superRefine(({ initial, states }, context) => {
    const targets = Object.entries(states).flatMap(([from, { next }]) =>
      Object.entries(next).map(([tool, name]) => ({ name, path: ['states', from, 'next', tool] })),
    )
    for (const { name, path } of [{ name: initial, path: ['initial'] }, ...targets]) {
      if (Object.hasOwn(states, name)) continue
      const params = { remedy: suggestName(name, Object.keys(states), 'states') }
      context.addIssue({ code: 'custom', path, message: `There is no state ${code(name)}.`, params })
    }
  })

type Options = z.output<typeof optionsSchema>

function allowedIn(state: string, { states, always }: Options): string[] {
  return [...states[state]!.allow, ...Object.keys(states[state]!.next), ...always]
}

/** Follows the calls as far as they are allowed. `at` is the first that is not, or -1. */
function walk(calls: readonly ToolCall[], options: Options): { state: string; at: number } {
  let state = options.initial
  for (const [at, { name, error }] of calls.entries()) {
    if (!allowedIn(state, options).includes(name)) return { state, at }
    const { next } = options.states[state]!
    if (error === undefined && Object.hasOwn(next, name)) state = next[name]!
  }
  return { state, at: -1 }
}

export const toolStates = defineOracle({
  name: 'tool_states',
  summary: 'each call is allowed in the state that the successful calls before it have led to',
  options: optionsSchema,
  effects: { states: 'allowed', always: 'allowed' },
  needs: ['tool_calls'],
  final: 'mismatch',
  names: (options) => ({ tools: Object.keys(options.states).flatMap((state) => allowedIn(state, options)) }),
  check({ tool_calls: calls = [] }, options) {
    const { state, at } = walk(calls, options)
    return {
      matches: at === -1,
      explain() {
        if (at === -1)
          return {
            evidence: 'Every call was allowed in its state.',
            expected: 'a call that is not',
            observed: shownRoute(calls),
          }
        return {
          evidence: `${callAt(calls, at)} is not allowed in the state ${code(state)}.`,
          expected: `in ${state}: ${allowedIn(state, options).join(', ') || 'no tool calls'}`,
          observed: shownRoute(calls.slice(Math.max(0, at - 9), at + 1)),
        }
      },
    }
  },
})
