import { asText, canonicalJson, isObject, type JsonObject, parseJson } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'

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
