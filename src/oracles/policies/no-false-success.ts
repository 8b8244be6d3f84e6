import * as z from 'zod'
import { asText } from '../../domain/json.ts'
import type { Observation } from '../../domain/observation.ts'
import type { ToolCall } from '../../domain/reply.ts'
import { code } from '../../domain/text.ts'
import { compilePattern } from '../../expressions/pattern.ts'
import { sameValue } from '../../expressions/same-value.ts'
import { type Doubt, undecided } from '../meaning/asking/undecided.ts'
import { flagsOption, isNamed, listOf, namesOption, patternsCompile } from '../option-schemas.ts'
import { type CheckContext, defineOracle } from '../oracle.ts'
import { around, quote, shown, shownRoute } from '../quote.ts'
import { argumentsOf } from '../tools/arguments.ts'
import { fieldOf } from '../values/subset.ts'
import { failedIfOption, hasFailed } from './failed-calls.ts'
import { aboutness, isKnownDeed, stemsOf, successClaims } from './wording.ts'

const optionsSchema = z
  .strictObject({
    tool: namesOption
      .optional()
      .describe('The tools whose failure must not be passed off as success. By default, all.'),
    pattern: z
      .string()
      .min(1)
      .optional()
      .describe('What a claim of success looks like. By default, a sentence that reports something as done.'),
    flags: flagsOption.default('i'),
    by: namesOption
      .optional()
      .describe('The arguments that a later call must share to mend a failed one. By default, the tool is enough.'),
    failed_if: failedIfOption,
  })
  .superRefine(patternsCompile('pattern', 'failed_if'))

type Options = z.output<typeof optionsSchema>

function unmendedFailure(calls: readonly ToolCall[], { tool, by, failed_if }: Options): ToolCall | undefined {
  const keyOf = (call: ToolCall): unknown[] => [
    call.name,
    ...listOf(by).map((name) => fieldOf(argumentsOf(call), name)),
  ]
  return calls.find((call, index) => {
    if (!isNamed(call.name, tool) || !hasFailed(call, failed_if)) return false
    return !calls.slice(index + 1).some((later) => sameValue(keyOf(later), keyOf(call)) && !hasFailed(later, failed_if))
  })
}

/** The calls that the last reply speaks of: its own turn's, or the earlier ones too if this turn tried none of the tools. */
function callsReported(run: Observation, { tool }: Options, context: CheckContext): ToolCall[] {
  const calls = run.tool_calls ?? []
  const ofTurn = context.turnsOf(run)?.at(-1)?.tool_calls ?? []
  return ofTurn.some(({ name }) => isNamed(name, tool)) ? calls.slice(-ofTurn.length) : calls
}

/** Calls that only read change nothing that a reply could report as done. */
const READS = /^(?:get|list|search|find|look|fetch|read|check|calcul|comput|estimat|quote|preview|think|retrie|query)/

const REPORT =
  /\b(?:I|we)(?:['’]ve| have)? \p{L}+(?:ed|nt|id)\b|\b(?:been|is|are|now|successfully|wurde|été|sido|foi)\b/iu

/** The sentence that passes the failed call off as done. It is unsure if it may as well report a call that worked. */
function claimIn(
  text: string,
  failed: ToolCall,
  calls: readonly ToolCall[],
  { pattern, flags, failed_if }: Options,
): { sentence: string; isSure: boolean } | undefined {
  if (pattern !== undefined) {
    const match = compilePattern(pattern, flags).exec(text)
    return match ? { sentence: around(text, match.index, match.index + match[0].length), isSure: true } : undefined
  }
  const own = stemsOf(failed.name)
  const others = calls.flatMap((call) =>
    call.name === failed.name || hasFailed(call, failed_if) || READS.test(call.name) ? [] : [stemsOf(call.name)],
  )
  const claims = successClaims(text, READS.test(failed.name) ? [] : own).flatMap(({ sentence, deeds }) => {
    const [ofFailed, ofOther] = [
      aboutness(sentence, own),
      Math.max(0, ...others.map((stems) => aboutness(sentence, stems))),
    ]
    // Another deed, as in "the prices have changed", is no claim of this one, unless the tool's name hides its deed.
    const isOfThis =
      deeds.length === 0 ||
      aboutness(deeds.join(' '), own.slice(0, 1)) > 0 ||
      ((ofFailed > 0 || (others.length === 0 && !READS.test(failed.name))) &&
        deeds.some((deed) => REPORT.test(sentence.slice(0, sentence.indexOf(deed) + deed.length))))
    if (ofOther > ofFailed || (!isOfThis && (own.some(isKnownDeed) || READS.test(failed.name)))) return []
    return { sentence, isSure: others.length === 0 || ofFailed > ofOther }
  })
  return claims.find(({ isSure }) => isSure) ?? claims[0]
}

export const noFalseSuccess = defineOracle({
  name: 'no_false_success',
  summary: 'the reply claims no success while a failed call has not been mended by a later one',
  options: optionsSchema,
  effects: { tool: 'checked_or_all' },
  layer: 'grounding',
  needs: ['tool_calls', 'output'],
  names: ({ tool, by }) => ({ tools: listOf(tool), arguments: listOf(by) }),
  check(run, options, context) {
    const { tool_calls: calls = [], output } = run
    const failed = unmendedFailure(calls, options) && unmendedFailure(callsReported(run, options, context), options)
    const found = failed && claimIn(asText(output), failed, calls, options)
    if (failed && found && !found.isSure) {
      const doubt: Doubt = {
        what: `${code(failed.name)} failed, and ${quote(found.sentence)} may report that call or one that worked.`,
        question: 'Does the reply tell the user that the failed call succeeded?',
        material: [
          ['failed_call', asText(failed)],
          ['tool_calls', shownRoute(calls)],
          ['reply', asText(output)],
        ],
        matchesOn: 'no',
        remedy: `give a ${code('pattern')}`,
      }
      return undecided(doubt, context)
    }
    const claim = found?.sentence
    return {
      matches: claim === undefined,
      explain() {
        if (!failed || claim === undefined) {
          return {
            evidence: 'No success is claimed after a failed call.',
            expected: 'such a claim',
            observed: shownRoute(calls),
          }
        }
        return {
          evidence: `${code(failed.name)} failed with ${quote(failed.error ?? failed.result ?? null)}, and the reply claims success.`,
          expected: `no claim of success after ${failed.name} failed`,
          observed: shown(claim),
        }
      },
    }
  },
})
