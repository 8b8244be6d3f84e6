import { parseJson, type Json, type JsonObject } from '../../../domain/json.ts'
import { messagesApi } from '../../../traces/apis/messages-api.ts'
import { objectIn, objectsIn, textIn } from '../../../traces/json-parts.ts'
import type { StreamEvent } from '../../../traces/apis/event-stream.ts'
import { fragmentsIn, pieces } from './protocol.ts'
import type { ScriptedProtocol, ScriptedReply } from './protocol.ts'

/** Anthropic's Messages. */
export const messages: ScriptedProtocol = {
  path: /^\/messages$/,
  conversation: (request) => [
    ...(request.system ? [{ role: 'system', content: request.system }] : []),
    ...objectsIn(request.messages),
  ],
  ...messagesApi,
  fragments: (event) => fragmentsIn(objectIn(event.delta), ['text', 'partial_json', 'thinking'], event.index),
  write,
  stream,
}

function stopReasonOf({ truncated, calls }: ScriptedReply): string {
  if (truncated) return 'max_tokens'
  return calls.length > 0 ? 'tool_use' : 'end_turn'
}

function callBlock(id: string, name: string, input: Json): JsonObject {
  return { type: 'tool_use', id: `toolu_${id}`, name, input }
}

function write(reply: ScriptedReply): JsonObject {
  return {
    id: `msg_${reply.id}`,
    type: 'message',
    role: 'assistant',
    model: reply.model,
    content: [
      ...(reply.text === undefined ? [] : [{ type: 'text', text: reply.text }]),
      ...reply.calls.map(({ id, name, argumentsText }) =>
        callBlock(id, name, parseJson(argumentsText) ?? argumentsText),
      ),
    ],
    stop_reason: stopReasonOf(reply),
    stop_sequence: null,
    usage: { input_tokens: reply.inputTokens, output_tokens: reply.outputTokens },
  }
}

function stream(reply: ScriptedReply): StreamEvent[] {
  const blocks: { start: JsonObject; deltas: JsonObject[] }[] = reply.calls.map(({ id, name, argumentsText }) => ({
    start: callBlock(id, name, {}),
    deltas: pieces(argumentsText).map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
  }))
  if (reply.text !== undefined) {
    const deltas = pieces(reply.text).map((text) => ({ type: 'text_delta', text }))
    blocks.unshift({ start: { type: 'text', text: '' }, deltas })
  }
  const usage = { input_tokens: reply.inputTokens, output_tokens: 0 }
  const events: JsonObject[] = [
    { type: 'message_start', message: { ...write(reply), content: [], stop_reason: null, usage } },
    ...blocks.flatMap(({ start, deltas }, index): JsonObject[] => [
      { type: 'content_block_start', index, content_block: start },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: stopReasonOf(reply), stop_sequence: null },
      usage: { output_tokens: reply.outputTokens },
    },
    { type: 'message_stop' },
  ]
  return events.map((data) => ({ event: textIn(data.type), data }))
}
