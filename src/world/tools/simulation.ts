import type { Case } from '../../domain/case.ts'
import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'
import { listNames } from '../../domain/text.ts'
import type { Precondition, ToolBehaviour, ToolSpec } from '../../domain/world.ts'
import { hasArguments } from '../merge-calls.ts'
import { behavioursOf } from './behaviours.ts'
import type { PreparedTool } from './prepare-tool.ts'
import { ToolError } from './tool-error.ts'

export interface ToolAnswer {
  result: Json
  /** The result is broken JSON text, which goes over HTTP as it is. */
  malformed?: boolean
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
  answer(call: ToolCall, world: { prepared?: PreparedTool; earlier: ToolCall[]; now: Date }): ToolAnswer {
    const { name, arguments: args } = call
    const { tools, input = null } = this.#case
    const { prepared, earlier, now } = world
    const tool = Object.hasOwn(tools, name) ? tools[name] : undefined
    if (!tool || !prepared) throw unknownTool(name, Object.keys(tools))

    const problems = prepared.validate(args)
    if (problems.length > 0) {
      throw new ToolError('invalid_arguments', `The arguments of ${name} are not valid: ${problems.join('; ')}`)
    }
    const scope = { args, state: this.state ?? {}, tool_calls: earlier, input, now: now.toISOString() }
    for (const precondition of tool.requires ?? []) checkPrecondition(name, precondition, scope, prepared)

    const number = (this.#accepted.get(name) ?? 0) + 1
    this.#accepted.set(name, number)
    const behaviour = behaviourOf(tool, number, scope, prepared)
    const { fault } = behaviour
    if (fault !== undefined && fault !== 'empty' && fault !== 'malformed') {
      throw new ToolError(fault, behaviour.message ?? `The tool ${name} ${THROWN[fault]}`)
    }

    const template = behaviour.result_template
    const result = template === undefined ? behaviour.result : prepared.fill(template, scope)
    if (behaviour.set) this.state = { ...this.state, ...(prepared.fill(behaviour.set, scope) as JsonObject) }
    if (fault === 'empty') return { result: emptyLike(result) }
    return fault === 'malformed' ? { result: cutOff(result), malformed: true } : { result: result ?? null }
  }
}

function unknownTool(name: string, known: string[]): ToolError {
  const others = known.length > 0 ? `The tools are ${listNames(known, 30)}.` : 'The case has no simulated tools.'
  return new ToolError('unknown_tool', `There is no tool named ${JSON.stringify(name)}. ${others}`)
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
  const whole = Array.from(
    JSON.stringify(typeof result === 'object' && result !== null ? result : { result: result ?? [] }),
  )
  return whole.slice(0, Math.ceil(whole.length / 2)).join('')
}
