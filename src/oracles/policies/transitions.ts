import * as z from 'zod'
import { ownValue } from '../../domain/own-value.ts'
import { code } from '../../domain/text.ts'
import { parsedIfJson } from '../../expressions/parse-output.ts'
import { listOf, namesOption } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { anyOf, quote } from '../quote.ts'
import { absent } from '../values/absent.ts'
import { eventName } from './event-name.ts'

const optionsSchema = z.strictObject({
  path: z
    .string()
    .min(1)
    .default('events')
    .describe('An expression for the list of states that the application went through.'),
  allowed: z
    .record(z.string(), z.array(z.string()))
    .describe('For each state, those that may follow it. One that is not listed is an end.'),
  start: namesOption.optional().describe('The states that may come first.'),
  end: namesOption.optional().describe('The states that may come last.'),
})

function faultOf(
  states: string[],
  { allowed, start, end }: z.output<typeof optionsSchema>,
): { evidence: string; expected: string } | undefined {
  const [first, last] = [states[0], states.at(-1)]
  if (start && (first === undefined || !listOf(start).includes(first))) {
    return {
      evidence: first === undefined ? 'There are no states.' : `The first state is ${code(first)}.`,
      expected: `a start in ${anyOf(listOf(start))}`,
    }
  }
  for (const [index, to] of states.slice(1).entries()) {
    const from = states[index]!
    const next = ownValue(allowed, from) ?? []
    if (next.includes(to)) continue
    return {
      evidence: `${code(to)} may not follow ${code(from)}.`,
      expected: `after ${from}: ${anyOf(next) || 'nothing'}`,
    }
  }
  if (!end || (last !== undefined && listOf(end).includes(last))) return undefined
  return {
    evidence: last === undefined ? 'There are no states.' : `The last state is ${code(last)}.`,
    expected: `an end in ${anyOf(listOf(end))}`,
  }
}

export const transitions = defineOracle({
  name: 'transitions',
  summary: 'each state that the application reports may follow the one before it',
  options: optionsSchema,
  effects: { allowed: 'allowed' },
  wholeRun: true,
  check(run, options, context) {
    const { path } = options
    const found = parsedIfJson(context.valueAt(path, run))
    if (found === undefined) return absent(path, run, () => 'a list of states')
    if (!Array.isArray(found)) {
      return {
        matches: false,
        explain: () => ({ evidence: `${code(path)} is ${quote(found)}, not a list of states.` }),
      }
    }
    const states = found.map(eventName)
    const fault = faultOf(states, options)
    return {
      matches: !fault,
      explain: () => ({
        ...(fault ?? { evidence: 'Every transition is an allowed one.', expected: 'one that is not' }),
        observed: states.join(' → ') || 'no states',
      }),
    }
  },
})
