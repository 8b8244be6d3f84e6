import { asText, canonicalJson, isObject, type JsonObject, parseJson } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { ToolCall } from '../../domain/reply.ts'
import type { Suite } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import { draftOf } from '../case-file.ts'
import { isLive } from '../is-live.ts'
import { realToolsIn } from '../real-tools.ts'
import { textsIn } from '../texts.ts'
import { withOwnCopy } from '../written-properties.ts'
import type { FailureClass } from './classify.ts'
import type { Offender } from './screen-traces.ts'

/** The trace's request, with its documents and tools frozen, held to the properties that it violated. */
export function regressionCase(offender: Offender, failureClass: FailureClass, suite: Suite): JsonObject {
  const { case: testCase, trace, violations } = offender
  const ids = violations.map(({ property }) => property.id)
  const { tier: _, ...draft } = draftOf(testCase, suite, ids)
  const written: JsonObject = {
    ...ids.reduce((sofar, id) => withOwnCopy(sofar, suite, id, enforced(offender, id)), draft),
    intent:
      ids.length === 0
        ? 'A request that was picked from a trace.'
        : `${ids.map(code).join(' and ')} ${ids.length > 1 ? 'hold' : 'holds'} for a request that once violated it.`,
    on_regression: 'block',
    allowed_variation: draft.allowed_variation ?? ['wording', 'length'],
  }
  if (trace.run.context && failureClass !== 'retrieval') written.context = trace.run.context

  const calls = callsToFreeze(offender).filter((call) => failureClass !== 'retrieval' || !retrieves(call, offender))
  const ownTools = isObject(draft.tools) ? draft.tools : {}
  const frozen = Object.entries(freezeTools(calls)).map(([name, tool]) => [
    name,
    { ...contractOf(ownTools, name), ...tool },
  ])
  if (frozen.length > 0) written.tools = { ...ownTools, ...Object.fromEntries(frozen) }
  // A recording goes by the case's id, and what is frozen here takes its place.
  if (!isLive(testCase)) {
    written.environment = { ...(isObject(draft.environment) ? draft.environment : {}), mode: 'live' }
  }
  return written
}

function enforced({ violations }: Offender, id: string): JsonObject {
  return violations.some(({ property }) => property.id === id && !property.enforce) ? { enforce: true } : {}
}

/** What the model is told of a tool, without what the tool answers. */
function contractOf(tools: JsonObject, name: string): JsonObject {
  const tool = ownValue(tools, name)
  return Object.fromEntries(
    Object.entries(isObject(tool) ? tool : {}).filter(([key]) => key === 'description' || key === 'parameters'),
  )
}

/** In a run of the suite, the simulated tools hold still already. */
function callsToFreeze({ origin, trace: { run } }: Offender): ToolCall[] {
  const calls = run.tool_calls ?? []
  if (!origin) return calls
  const real = realToolsIn(run, origin)
  return calls.filter(({ name }) => real.includes(name))
}

function retrieves({ name, result }: ToolCall, { trace }: Offender): boolean {
  const texts = new Set(trace.run.context?.map(({ text }) => text))
  return /search|retriev/i.test(name) || textsIn(result).some(({ text }) => texts.has(text))
}

/** Simulated tools that answer as these calls were answered. A call with other arguments gets the tool's first result. */
export function freezeTools(calls: ToolCall[]): Record<string, JsonObject> {
  const names = [...new Set(calls.map(({ name }) => name))]
  return Object.fromEntries(names.map((name) => [name, frozen(calls.filter((call) => call.name === name))]))
}

function frozen(calls: ToolCall[]): JsonObject {
  const answers = calls.map(answerOf)
  const differ = (some: JsonObject[]): boolean => new Set(some.map(canonicalJson)).size > 1
  if (!differ(answers)) return { result: null, ...answers[0] }

  const byArguments = new Map(calls.map((call) => [canonicalJson(call.arguments), call]))
  const changesWithTime = calls.some((call) =>
    differ([call, byArguments.get(canonicalJson(call.arguments))!].map(answerOf)),
  )
  if (changesWithTime || calls.some((call) => !isObject(call.arguments))) return { sequence: answers }

  // A rule matches a call that has its arguments among others, so the longest must come first.
  const rules = [...byArguments.values()].toSorted(
    (a, b) => canonicalJson(b.arguments).length - canonicalJson(a.arguments).length,
  )
  const usual = answers.find((answer) => 'result' in answer) ?? { result: null }
  const isImplied = (call: ToolCall): boolean =>
    !differ([answerOf(call), usual]) && !rules.some((other) => other !== call && covers(other, call))
  return {
    when: rules.filter((call) => !isImplied(call)).map((call) => ({ args: call.arguments, ...answerOf(call) })),
    ...usual,
  }
}

/** Whether a rule for `general` might answer `call` too. */
function covers(general: ToolCall, call: ToolCall): boolean {
  const args = call.arguments as JsonObject
  return Object.entries(general.arguments as JsonObject).every(
    ([key, value]) => Object.hasOwn(args, key) && (typeof value === 'object' || value === args[key]),
  )
}

function answerOf({ result = null, error }: ToolCall): JsonObject {
  // A conversation holds a result as the text that the model was sent. The tool itself returned the data.
  const parsed = typeof result === 'string' ? parseJson(result) : undefined
  if (error === undefined) return { result: typeof parsed === 'object' && parsed !== null ? parsed : result }
  const told = isObject(error) ? (error.message ?? error) : error === true ? (result ?? 'The call failed.') : error
  return { fault: 'error', message: asText(told) }
}
