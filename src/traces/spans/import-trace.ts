import { type JsonObject, jsonText } from '../../domain/json.ts'
import { addUsage, type Usage } from '../../domain/reply.ts'
import { listNames } from '../../domain/text.ts'
import { outputOf } from '../conversation.ts'
import type { Imported } from '../imported.ts'
import type { Message } from '../message.ts'
import type { Exchange, Span, ToolStep } from './span.ts'
import { traceCalls } from './trace-calls.ts'
import { innermost, stepsOf, type Placed } from './trace-steps.ts'

/** The run that one trace's spans describe, or `undefined` if none of them is about a model or a tool. */
export function importTrace(id: string, spans: Span[]): Imported | undefined {
  const steps = stepsOf(spans)
  const [outermost] = steps.toSorted((a, b) => a.within.length - b.within.length)
  if (!outermost) return undefined
  const exchanges = steps.filter((step): step is Placed<Exchange> => step.kind === 'model' || step.kind === 'agent')
  const tools = steps.filter((step): step is Placed<ToolStep> => step.kind === 'tool')
  const retrievals = steps.filter((step) => step.kind === 'retrieval')
  const { calls, withoutArguments } = traceCalls(exchanges, tools)
  // A call shows in a tool's span or in a model's answer. Where neither was captured, that is no empty trace.
  const mayHideCalls = tools.length === 0 && hasUnreadAnswer(exchanges)
  const hasTrace = calls.length > 0 || (!mayHideCalls && exchanges.some(({ output }) => output.length > 0))
  const input = exchanges
    .map((exchange) => exchange.input.findLast((message) => message.role === 'user'))
    .find((message) => message !== undefined)
  const output = outputIn(exchanges)
  const models = [...new Set(innermost(exchanges.filter(({ model }) => model)).map(({ model }) => model))]
  const lacks = [
    ...(input ? [] : ['the input']),
    ...(output === undefined ? ['the output'] : []),
    ...(hasTrace ? [] : ['the tool calls']),
    ...(hasTrace && mayHideCalls ? ['an answer of the model, which may have made more calls'] : []),
    ...(withoutArguments.length > 0 ? [`the arguments of ${listNames([...new Set(withoutArguments)])}`] : []),
  ]
  return {
    case_id: id,
    input: input?.role === 'user' ? input.text : undefined,
    output,
    tool_calls: hasTrace ? calls : undefined,
    messages: hasTrace ? conversationIn(exchanges) : undefined,
    context: retrievals.length > 0 ? retrievals.flatMap(({ documents }) => documents) : undefined,
    usage: innermost(exchanges.filter(({ usage }) => usage)).reduce<Usage | undefined>(
      (sum, { usage }) => addUsage(sum, usage),
      undefined,
    ),
    fingerprint: models.length > 0 ? { model: models.join(', ') } : undefined,
    latency_ms: Math.round(
      Math.max(...steps.map(({ span }) => span.endMs)) - Math.min(...steps.map(({ span }) => span.startMs)),
    ),
    error:
      output === undefined && outermost.span.error !== undefined
        ? { kind: 'crash', message: outermost.span.error }
        : undefined,
    lacks: lacks.length > 0 ? lacks : undefined,
  }
}

/** Whether a model answered, and none of the spans of that call holds what it said. */
function hasUnreadAnswer(exchanges: Placed<Exchange>[]): boolean {
  const models = exchanges.filter(({ kind, model = '' }) => kind === 'model' && !/embed|rerank/i.test(model))
  return innermost(models).some(
    (call) =>
      call.span.error === undefined &&
      ![call, ...call.within].some((step) => step.kind === 'model' && step.output.length > 0),
  )
}

/** The text of whatever finished last: the outermost agent if it recorded one, or else the last model call. */
function outputIn(exchanges: Placed<Exchange>[]): string | undefined {
  const lastFirst = exchanges.toSorted((a, b) => b.span.endMs - a.span.endMs || a.within.length - b.within.length)
  const root = lastFirst.find(({ kind, within, output }) => kind === 'agent' && within.length === 0 && outputOf(output))
  return outputOf((root ?? lastFirst.find(({ output }) => outputOf(output)))?.output ?? [])
}

/** The texts of a conversation of several turns, which the last prompt holds. */
function conversationIn(exchanges: Placed<Exchange>[]): JsonObject[] | undefined {
  const last = exchanges.findLast(
    ({ kind, input, within }) => kind === 'model' && input.length > 0 && !within.some((step) => step.kind === 'tool'),
  )
  if (!last || last.input.filter(({ role }) => role === 'user').length < 2) return undefined
  return [...last.input, ...last.output].map(chatMessage)
}

function chatMessage(message: Message): JsonObject {
  if (message.role === 'tool')
    return {
      role: 'tool',
      tool_call_id: message.id ?? null,
      content: message.result ?? null,
      error: message.error ?? null,
    }
  if (message.role !== 'assistant' || message.calls.length === 0) return { role: message.role, content: message.text }
  const calls = message.calls.map(({ id, name, arguments: args }) => ({
    id: id ?? null,
    type: 'function',
    function: { name, arguments: jsonText(args) },
  }))
  return { role: 'assistant', content: message.text, tool_calls: calls }
}
