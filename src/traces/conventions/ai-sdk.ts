import { asText } from '../../domain/json.ts'
import { objectsIn } from '../json-parts.ts'
import { callOf, textOrUndefined } from '../message.ts'
import { structured, usageOf } from '../spans/attributes.ts'
import type { Span, SpanStep } from '../spans/span.ts'
import { messagesIn } from './messages-in.ts'

/** The telemetry of the Vercel AI SDK. */
export function aiSdk({ attributes }: Span): SpanStep | undefined {
  const operation = asText(attributes['ai.operationId'])
  if (operation === 'ai.toolCall') {
    return {
      kind: 'tool',
      id: textOrUndefined(attributes['ai.toolCall.id']),
      name: asText(attributes['ai.toolCall.name']),
      arguments: structured(attributes['ai.toolCall.args'] ?? attributes['ai.toolCall.input']),
      result: attributes['ai.toolCall.result'] ?? attributes['ai.toolCall.output'],
    }
  }
  if (!/^ai\.(generate|stream)(Text|Object)/.test(operation)) return undefined
  const text = textOrUndefined(attributes['ai.response.text'] ?? attributes['ai.response.object'])
  const calls = objectsIn(structured(attributes['ai.response.toolCalls'])).map((call) =>
    callOf(call.toolCallId, call.toolName, call.input ?? call.args),
  )
  return {
    kind: /\.do(Generate|Stream)$/.test(operation) ? 'model' : 'agent',
    input: messagesIn(attributes['ai.prompt.messages'] ?? attributes['ai.prompt'], 'user'),
    output: text === undefined && calls.length === 0 ? [] : [{ role: 'assistant', text: text ?? '', calls }],
    usage: usageOf(
      attributes['ai.usage.inputTokens'] ?? attributes['ai.usage.promptTokens'],
      attributes['ai.usage.outputTokens'] ?? attributes['ai.usage.completionTokens'],
    ),
    model: textOrUndefined(attributes['ai.response.model'] ?? attributes['ai.model.id']),
  }
}
