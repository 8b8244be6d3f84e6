import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import type { Document } from '../../domain/request.ts'
import { readConversation } from '../conversation.ts'
import { textOrUndefined, type Message } from '../message.ts'
import { indexed, numberOf, structured, usageOf } from '../spans/attributes.ts'
import type { Span, SpanStep, ToolStep } from '../spans/span.ts'
import { messagesIn } from './messages-in.ts'

export function openInference({ name, attributes }: Span): SpanStep | undefined {
  const kind = textOrUndefined(attributes['openinference.span.kind'])?.toUpperCase()
  if (kind === 'TOOL') return toolStep(name, attributes)
  if (kind === 'RETRIEVER')
    return { kind: 'retrieval', documents: indexed(attributes, 'retrieval.documents').map(documentOf) }
  if (kind !== 'LLM' && kind !== 'AGENT' && kind !== 'CHAIN') return undefined
  const input = flattenedMessages(attributes, 'llm.input_messages')
  const output = flattenedMessages(attributes, 'llm.output_messages')
  return {
    kind: kind === 'LLM' ? 'model' : 'agent',
    input: input.length > 0 ? input : messagesIn(attributes['input.value'], 'user'),
    output:
      kind === 'LLM' && output.length > 0
        ? output
        : [...output, ...messagesIn(attributes['output.value'], 'assistant')],
    usage: usageOf(
      attributes['llm.token_count.prompt'],
      attributes['llm.token_count.completion'],
      attributes['llm.cost.total'],
    ),
    model: textOrUndefined(attributes['llm.model_name']),
  }
}

function flattenedMessages(attributes: JsonObject, prefix: string): Message[] {
  return indexed(attributes, prefix).flatMap((message) => {
    const pieces = [...indexed(message, 'message.content'), ...indexed(message, 'message.contents')]
    const content =
      message['message.content'] ?? pieces.map((piece) => asText(piece['message_content.text'] ?? piece[''])).join('')
    const calls = indexed(message, 'message.tool_calls').map((call) => ({
      id: call['tool_call.id'] ?? null,
      name: call['tool_call.function.name'] ?? null,
      arguments: call['tool_call.function.arguments'] ?? null,
    }))
    const role = roleOf(asText(message['message.role']))
    return readConversation([
      { role, content: asText(content), tool_calls: calls, tool_call_id: message['message.tool_call_id'] ?? null },
    ])
  })
}

/** Instrumentations pass a framework's own roles through, such as `model` or `tool-response`. */
function roleOf(role: string): string {
  if (/^(user|human)$/i.test(role)) return 'user'
  if (/^(system|developer)$/i.test(role)) return 'system'
  return /^(tool|function|tool.response)$/i.test(role) ? 'tool' : 'assistant'
}

function toolStep(spanName: string, attributes: JsonObject): ToolStep {
  const input = structured(attributes['input.value'])
  const output = structured(attributes['output.value'])
  // LangChain records the tool's message, and smolagents the Python call, around the values themselves.
  const message = isObject(output)
    ? [output.kwargs, output.data, output].find((inner) => isObject(inner) && 'tool_call_id' in inner)
    : undefined
  const wrapped = isObject(input) && Array.isArray(input.args) && isObject(input.kwargs)
  return {
    kind: 'tool',
    id: textOrUndefined(
      attributes['tool.id'] ?? attributes['tool_call.id'] ?? (isObject(message) ? message.tool_call_id : undefined),
    ),
    name: asText(attributes['tool.name'] ?? spanName),
    arguments: wrapped
      ? pythonArguments(input.args as Json[], input.kwargs as JsonObject, attributes['tool.parameters'])
      : input,
    result: isObject(message) ? message.content : attributes['output.value'],
  }
}

function pythonArguments(positional: Json[], named: JsonObject, parameters: Json | undefined): JsonObject {
  const schema = structured(parameters)
  const names = Object.keys(isObject(schema) ? schema : {})
  return { ...Object.fromEntries(positional.map((value, at) => [names[at] ?? String(at), value])), ...named }
}

function documentOf(document: JsonObject, at: number): Document {
  const score = numberOf(document['document.score'])
  const metadata = structured(document['document.metadata'])
  return {
    id: asText(document['document.id'] ?? at + 1),
    text: asText(document['document.content']),
    rank: at + 1,
    ...(score !== undefined && { score }),
    ...(metadata !== undefined && { metadata }),
  }
}
