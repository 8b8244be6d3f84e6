import type { Json, JsonObject } from '../../../domain/json.ts'
import { responsesApi } from '../../../traces/apis/responses-api.ts'
import { objectsIn, textIn } from '../../../traces/json-parts.ts'
import type { StreamEvent } from '../../../traces/apis/event-stream.ts'
import { fragmentsIn, pieces } from './protocol.ts'
import type { ScriptedProtocol, ScriptedReply } from './protocol.ts'

/** OpenAI's Responses. */
export const responses: ScriptedProtocol = {
  path: /^(?:\/openai)?(?:\/v1)?\/responses$/,
  conversation: (request) => [
    ...(request.instructions ? [{ role: 'system', content: request.instructions }] : []),
    ...objectsIn(request.input),
  ],
  ...responsesApi,
  fragments: (event) => {
    const place = [event.type, event.output_index, event.content_index, event.summary_index]
    return fragmentsIn(event, ['delta'], JSON.stringify(place))
  },
  write,
  stream,
}

function textPart(text: string): JsonObject {
  return { type: 'output_text', text, annotations: [], logprobs: [] }
}

function itemsOf({ id, text, calls, truncated }: ScriptedReply): JsonObject[] {
  const status = truncated ? 'incomplete' : 'completed'
  const items: JsonObject[] = calls.map((call) => ({
    id: `fc_${call.id}`,
    type: 'function_call',
    status,
    call_id: `call_${call.id}`,
    name: call.name,
    arguments: call.argumentsText,
  }))
  if (text === undefined) return items
  return [{ id: `msg_${id}`, type: 'message', status, role: 'assistant', content: [textPart(text)] }, ...items]
}

function write(reply: ScriptedReply, request: JsonObject): JsonObject {
  const echo = (key: string, otherwise: Json = null): JsonObject => ({ [key]: request[key] ?? otherwise })
  return {
    id: `resp_${reply.id}`,
    object: 'response',
    created_at: reply.createdSeconds,
    status: reply.truncated ? 'incomplete' : 'completed',
    error: null,
    incomplete_details: reply.truncated ? { reason: 'max_output_tokens' } : null,
    model: reply.model,
    output: itemsOf(reply),
    ...echo('instructions'),
    ...echo('previous_response_id'),
    ...echo('metadata', {}),
    ...echo('parallel_tool_calls', true),
    ...echo('temperature', 1),
    ...echo('top_p', 1),
    ...echo('text', { format: { type: 'text' } }),
    ...echo('tool_choice', 'auto'),
    ...echo('tools', []),
    usage: {
      input_tokens: reply.inputTokens,
      input_tokens_details: { cached_tokens: 0, cache_write_tokens: 0 },
      output_tokens: reply.outputTokens,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: reply.inputTokens + reply.outputTokens,
    },
  }
}

function stream(reply: ScriptedReply, request: JsonObject): StreamEvent[] {
  const whole = write(reply, request)
  const begun = { ...whole, status: 'in_progress', incomplete_details: null, output: [], usage: null }
  const events: JsonObject[] = [
    { type: 'response.created', response: begun },
    { type: 'response.in_progress', response: begun },
    ...itemsOf(reply).flatMap((item, index) => {
      const within = item.type === 'message' ? textEvents(item, reply.text ?? '') : callEvents(item)
      return [...within, { type: 'response.output_item.done', item }].map((event) => ({
        ...event,
        output_index: index,
      }))
    }),
    { type: reply.truncated ? 'response.incomplete' : 'response.completed', response: whole },
  ]
  return events.map((event, index) => ({ event: textIn(event.type), data: { ...event, sequence_number: index } }))
}

function textEvents(item: JsonObject, text: string): JsonObject[] {
  const place = { item_id: textIn(item.id), content_index: 0 }
  return [
    { type: 'response.output_item.added', item: { ...item, status: 'in_progress', content: [] } },
    { type: 'response.content_part.added', ...place, part: textPart('') },
    ...pieces(text).map((delta) => ({ type: 'response.output_text.delta', ...place, delta, logprobs: [] })),
    { type: 'response.output_text.done', ...place, text, logprobs: [] },
    { type: 'response.content_part.done', ...place, part: textPart(text) },
  ]
}

function callEvents(item: JsonObject): JsonObject[] {
  const place = { item_id: textIn(item.id) }
  const args = textIn(item.arguments)
  return [
    { type: 'response.output_item.added', item: { ...item, status: 'in_progress', arguments: '' } },
    ...pieces(args).map((delta) => ({ type: 'response.function_call_arguments.delta', ...place, delta })),
    { type: 'response.function_call_arguments.done', ...place, name: textIn(item.name), arguments: args },
  ]
}
