import type { Case } from '../../domain/case.ts'
import { isObject, type Json, type JsonObject, jsonText } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { ToolCall } from '../../domain/reply.ts'
import { listNames } from '../../domain/text.ts'
import type { Precondition, ToolBehaviour, ToolSpec } from '../../domain/world.ts'
import { hasArguments } from '../merge-calls.ts'
import { behavioursOf } from './behaviours.ts'
import type { PreparedTool } from './prepare-tool.ts'
import { ToolError, type ToolErrorCode } from './tool-error.ts'

export interface ToolAnswer {
  result: Json
  /** The result is broken JSON text, which goes over HTTP as it is. */
  malformed?: boolean
}

/** The circumstances of a call. An unknown tool has nothing `prepared`. */
export interface Moment {
  prepared?: PreparedTool
  earlier: ToolCall[]
  now: Date
}

interface Scope {
  args: Json
  state: JsonObject
  tool_calls: ToolCall[]
  input: Json
  now: string
}

const THROWN = {
  rate_limit: 'is rate limited (429): too many requests.',
  error: 'failed (500): internal error.',
  timeout: 'timed out (504).',
}

/** The simulated tools of one attempt, with their state. */
export class Simulation {
  /** Absent if no tool has any. It is replaced, never changed, so that each turn keeps its own. */
  state?: JsonObject
  readonly #case: Case
  readonly #accepted = new Map<string, number>()

  constructor(testCase: Case) {
    this.#case = testCase
    for (const tool of Object.values(testCase.tools)) {
      const stateful = tool.state !== undefined || behavioursOf(tool).some(({ behaviour }) => behaviour.set)
      if (stateful) this.state = { ...this.state, ...tool.state }
    }
  }

  /** Throws a `ToolError` for a rejected call or a fault, and an `ExpressionError` for a template that fails. */
  answer(call: ToolCall, moment: Moment): ToolAnswer {
    const { name } = call
    const { prepared } = moment
    const tool = this.#toolOf(call)
    if (!tool || !prepared) throw unknownTool(name, Object.keys(this.#case.tools))

    const problems = prepared.validate(call.arguments)
    if (problems.length > 0) {
      throw new ToolError('invalid_arguments', `The arguments of ${name} are not valid: ${problems.join('; ')}`)
    }
    const scope = this.#scopeOf(call, moment)
    for (const precondition of tool.requires ?? []) checkPrecondition(name, precondition, scope, prepared)

    const behaviour = behaviourOf(tool, this.#count(name), scope, prepared)
    const { fault, result_template: template } = behaviour
    if (fault !== undefined && fault !== 'empty' && fault !== 'malformed') {
      throw new ToolError(fault, behaviour.message ?? `The tool ${name} ${THROWN[fault]}`)
    }
    const result = template === undefined ? behaviour.result : prepared.fill(template, scope)
    this.#change(behaviour, scope, prepared)
    if (fault === 'empty') return { result: emptyLike(result) }
    return fault === 'malformed' ? { result: cutOff(result), malformed: true } : { result: result ?? null }
  }

  /** Keeps the state in step with a call that a recording answered, or failed with `error`. */
  follow(call: ToolCall, moment: Moment, error: ToolErrorCode | undefined): void {
    const tool = this.#toolOf(call)
    const rejected = error !== undefined && !Object.hasOwn(THROWN, error)
    if (!tool || !moment.prepared || rejected) return
    const scope = this.#scopeOf(call, moment)
    const behaviour = behaviourOf(tool, this.#count(call.name), scope, moment.prepared)
    if (error === undefined) this.#change(behaviour, scope, moment.prepared)
  }

  #toolOf({ name }: ToolCall): ToolSpec | undefined {
    return ownValue(this.#case.tools, name)
  }

  #scopeOf(call: ToolCall, { earlier, now }: Moment): Scope {
    const { input = null } = this.#case
    return { args: call.arguments, state: this.state ?? {}, tool_calls: earlier, input, now: now.toISOString() }
  }

  /** The number of this call among the tool's accepted ones. */
  #count(name: string): number {
    const number = (this.#accepted.get(name) ?? 0) + 1
    this.#accepted.set(name, number)
    return number
  }

  #change({ set }: ToolBehaviour, scope: Scope, prepared: PreparedTool): void {
    if (set) this.state = { ...this.state, ...(prepared.fill(set, scope) as JsonObject) }
  }
}

function unknownTool(name: string, known: string[]): ToolError {
  const others = known.length > 0 ? `The tools are ${listNames(known, 30)}.` : 'The case has no simulated tools.'
  return new ToolError('unknown_tool', `There is no tool named ${jsonText(name)}. ${others}`)
}

function checkPrecondition(name: string, precondition: Precondition, scope: Scope, prepared: PreparedTool): void {
  const { after, expr, message } = precondition
  if (after !== undefined && !scope.tool_calls.some((call) => call.name === after && call.result !== undefined)) {
    throw new ToolError('precondition', message ?? `${name} needs a successful call of ${after} first.`)
  }
  if (expr !== undefined && !prepared.holds(expr, scope)) {
    throw new ToolError('precondition', message ?? `${name} needs this to be true: ${expr}`)
  }
}

/** The first rule that applies, or else the sequence's step, over the tool's own result. Its own fault comes first. */
function behaviourOf(tool: ToolSpec, number: number, scope: Scope, prepared: PreparedTool): ToolBehaviour {
  const rule = tool.when?.find(
    (candidate) =>
      (candidate.args === undefined || hasArguments(scope.args, candidate.args)) &&
      (candidate.if === undefined || prepared.holds(candidate.if, scope)),
  )
  const chosen = rule ?? tool.sequence?.[Math.min(number, tool.sequence.length) - 1] ?? {}
  const { result, result_template } =
    chosen.result !== undefined || chosen.result_template !== undefined ? chosen : tool
  const due = tool.fault_at === undefined ? tool.fault !== undefined : [tool.fault_at].flat().includes(number)
  const { fault, message } = due ? { fault: tool.fault ?? 'error', message: tool.message } : chosen
  return { result, result_template, fault, message, set: chosen.set ?? tool.set }
}

/** Nothing, in the type of the usual result. */
function emptyLike(result: Json | undefined): Json {
  if (result === undefined || Array.isArray(result)) return []
  if (typeof result === 'string') return ''
  return isObject(result) ? {} : null
}

/** JSON text that ends in the middle. */
function cutOff(result: Json | undefined): string {
  const whole = Array.from(jsonText(typeof result === 'object' && result !== null ? result : { result: result ?? [] }))
  return whole.slice(0, Math.ceil(whole.length / 2)).join('')
}
