import { asText, isObject, type JsonObject } from '../../domain/json.ts'
import type { Document } from '../../domain/request.ts'
import { readConversation } from '../conversation.ts'
import { objectsIn } from '../json-parts.ts'
import { textOrUndefined, type Message } from '../message.ts'
import { indexed, structured, usageOf } from '../spans/attributes.ts'
import type { Span, SpanStep, ToolStep } from '../spans/span.ts'
import { messagesIn } from './messages-in.ts'

const AGENT_OPERATIONS = new Set(['invoke_agent', 'invoke_workflow'])
const OTHER_OPERATIONS = new Set(['create_agent', 'embeddings'])

/** OpenTelemetry's GenAI conventions, old and new, with the attributes that Google's ADK and OpenLLMetry add. */
export function genAi(span: Span): SpanStep | undefined {
  const details = span.events.find(({ name }) => name === 'gen_ai.client.inference.operation.details')
  const attributes = { ...details?.attributes, ...span.attributes }
  const operation = asText(attributes['gen_ai.operation.name'])
  if (operation === 'execute_tool' || attributes['traceloop.span.kind'] === 'tool') return toolStep(span, attributes)
  if (operation === 'retrieval')
    return {
      kind: 'retrieval',
      documents: objectsIn(structured(attributes['gen_ai.retrieval.documents'])).map(documentOf),
    }
  const model = textOrUndefined(attributes['gen_ai.response.model'] ?? attributes['gen_ai.request.model'])
  if (OTHER_OPERATIONS.has(operation) || (operation === '' && model === undefined)) return undefined

  const adkResponse = structured(attributes['gcp.vertex.agent.llm_response'])
  const inputs = [
    messagesIn(attributes['gen_ai.input.messages'], 'user'),
    indexedMessages(attributes, 'gen_ai.prompt'),
    messagesIn(attributes['gcp.vertex.agent.llm_request'], 'user'),
    eventMessages(span, /^gen_ai\.(system|user|assistant|tool)\.message$/),
  ]
  const outputs = [
    messagesIn(attributes['gen_ai.output.messages'] ?? attributes.final_result, 'assistant'),
    indexedMessages(attributes, 'gen_ai.completion'),
    messagesIn(isObject(adkResponse) ? adkResponse.content : undefined, 'assistant'),
    eventMessages(span, /^gen_ai\.choice$/),
  ]
  return {
    kind: AGENT_OPERATIONS.has(operation) ? 'agent' : 'model',
    input: inputs.find((messages) => messages.length > 0) ?? [],
    output: outputs.find((messages) => messages.length > 0) ?? [],
    usage: usageOf(
      attributes['gen_ai.usage.input_tokens'] ?? attributes['gen_ai.usage.prompt_tokens'],
      attributes['gen_ai.usage.output_tokens'] ?? attributes['gen_ai.usage.completion_tokens'],
      attributes['gen_ai.usage.cost'] ?? attributes['operation.cost'],
    ),
    model,
  }
}

function toolStep({ name }: Span, attributes: JsonObject): ToolStep | undefined {
  const tool = asText(
    attributes['gen_ai.tool.name'] ?? attributes['traceloop.entity.name'] ?? name.replace(/^execute_tool /, ''),
  )
  // ADK adds a span of this name after parallel calls, each of which has its own.
  if (tool === '(merged tools)') return undefined
  return {
    kind: 'tool',
    id: textOrUndefined(attributes['gen_ai.tool.call.id']),
    name: tool,
    arguments: structured(
      attributes['gen_ai.tool.call.arguments'] ??
        attributes['gcp.vertex.agent.tool_call_args'] ??
        attributes.tool_arguments,
    ),
    result:
      attributes['gen_ai.tool.call.result'] ??
      attributes['gcp.vertex.agent.tool_response'] ??
      attributes.tool_response ??
      attributes['traceloop.entity.output'],
  }
}

function indexedMessages(attributes: JsonObject, prefix: string): Message[] {
  const messages = indexed(attributes, prefix).map((message) => ({
    role: message.role ?? (prefix === 'gen_ai.prompt' ? 'user' : 'assistant'),
    content: message.content ?? '',
    tool_call_id: message.tool_call_id ?? null,
    tool_calls: indexed(message, 'tool_calls'),
  }))
  return readConversation(messages)
}

function eventMessages({ events }: Span, names: RegExp): Message[] {
  return events.flatMap(({ name, attributes }) => {
    const match = names.exec(name)
    if (!match) return []
    const message = structured(attributes.message)
    const fields = isObject(message) ? message : { content: message ?? null, ...attributes }
    const { content = null, tool_calls: calls, id = null } = fields
    return messagesIn(
      [{ role: match[1] ?? 'assistant', content, tool_calls: structured(calls) ?? [], tool_call_id: id }],
      'user',
    )
  })
}

function documentOf(document: JsonObject, at: number): Document {
  return {
    ...document,
    id: asText(document.id ?? at + 1),
    text: asText(document.text ?? document.content),
    rank: at + 1,
  }
}
