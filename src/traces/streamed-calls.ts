import type { Json, JsonObject } from '../domain/json.ts'
import type { ToolCall } from '../domain/reply.ts'
import type { Api } from './apis/api.ts'
import { chatApi } from './apis/chat-api.ts'
import { messagesApi } from './apis/messages-api.ts'
import { callsOf, readConversation } from './conversation.ts'
import { objectIn, objectsIn, textIn } from './json-parts.ts'

/** The calls in a stream that an application passes on: OpenAI's, Anthropic's, Ollama's or the Vercel AI SDK's. */
export function streamedCalls(events: JsonObject[]): ToolCall[] {
  const messages = responsesIn(events).flatMap((response) => [
    ...assembled(chatApi, response),
    ...(response[0]?.type === 'message_start' ? assembled(messagesApi, response) : []),
    ...response.flatMap(wholeMessages),
  ])
  return callsOf(readConversation(messages))
}

/** A tool loop streams one response after another, and each numbers its parts from 0. */
function responsesIn(events: JsonObject[]): JsonObject[][] {
  const responses: JsonObject[][] = [[]]
  for (const event of events) {
    if (event.type === 'message_start') responses.push([])
    responses.at(-1)!.push(event)
    if (objectsIn(event.choices)[0]?.finish_reason) responses.push([])
  }
  return responses
}

function assembled(api: Api, events: JsonObject[]): Json[] {
  return api.read(api.assemble(events))?.messages ?? []
}

/** What one event holds whole of a call or its result. */
function wholeMessages(event: JsonObject): Json[] {
  const { type, toolCallId: id = null, toolName: name = null, input = null } = event
  if (type === 'response.output_item.done')
    return textIn(objectIn(event.item).type).endsWith('_call') ? [event.item!] : []
  if (type === 'tool-input-available' || type === 'tool-input-error')
    return [{ role: 'assistant', tool_calls: [{ id, name, input }] }]
  if (/^tool-output-(available|error|denied)$/.test(textIn(type)) && !event.preliminary) {
    const error = type === 'tool-output-available' ? null : (event.errorText ?? 'denied')
    return [{ role: 'tool', tool_call_id: id, content: event.output ?? null, error }]
  }
  const calls = objectsIn(objectIn(event.message).tool_calls)
  return calls.length > 0 ? [{ role: 'assistant', tool_calls: calls }] : []
}
