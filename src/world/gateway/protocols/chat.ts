import type { Json, JsonObject } from '../../../domain/json.ts'
import { callPieces, chatApi } from '../../../traces/apis/chat-api.ts'
import { objectIn, objectsIn } from '../../../traces/json-parts.ts'
import type { StreamEvent } from '../../../traces/apis/event-stream.ts'
import { fragmentsIn, pieces } from './protocol.ts'
import type { Fragment, ScriptedProtocol, ScriptedReply } from './protocol.ts'

/** OpenAI's Chat Completions. */
export const chat: ScriptedProtocol = {
  path: /^(?:\/openai)?(?:\/v1|\/deployments\/[^/]+)?\/chat\/completions$/,
  conversation: (request) => objectsIn(request.messages),
  ...chatApi,
  fragments,
  write,
  stream,
}

function fragments(chunk: JsonObject): Fragment[] {
  return objectsIn(chunk.choices).flatMap(({ index = 0, delta }) => [
    ...fragmentsIn(objectIn(delta), ['content', 'refusal', 'reasoning', 'reasoning_content'], index),
    ...callPieces(objectIn(delta)).flatMap((piece) =>
      fragmentsIn(objectIn(piece.function ?? piece.custom), ['arguments', 'input'], [index, piece.index ?? 0]),
    ),
  ])
}

function finishReasonOf({ truncated, calls }: ScriptedReply): string {
  if (truncated) return 'length'
  return calls.length > 0 ? 'tool_calls' : 'stop'
}

function usageOf({ inputTokens, outputTokens }: ScriptedReply): JsonObject {
  return { prompt_tokens: inputTokens, completion_tokens: outputTokens, total_tokens: inputTokens + outputTokens }
}

function headOf({ id, createdSeconds, model }: ScriptedReply, object: string): JsonObject {
  return { id: `chatcmpl-${id}`, object, created: createdSeconds, model }
}

function callOf(id: string, name: string, args: string): JsonObject {
  return { id: `call_${id}`, type: 'function', function: { name, arguments: args } }
}

function write(reply: ScriptedReply): JsonObject {
  const message: JsonObject = { role: 'assistant', content: reply.text ?? null, refusal: null }
  if (reply.calls.length > 0)
    message.tool_calls = reply.calls.map((call) => callOf(call.id, call.name, call.argumentsText))
  return {
    ...headOf(reply, 'chat.completion'),
    choices: [{ index: 0, message, logprobs: null, finish_reason: finishReasonOf(reply) }],
    usage: usageOf(reply),
  }
}

function stream(reply: ScriptedReply, request: JsonObject): StreamEvent[] {
  const head = headOf(reply, 'chat.completion.chunk')
  const chunk = (delta: JsonObject, finishReason: string | null = null): JsonObject => ({
    ...head,
    choices: [{ index: 0, delta, logprobs: null, finish_reason: finishReason }],
  })
  const chunks: Json[] = [
    chunk({ role: 'assistant', content: reply.text === undefined ? null : '' }),
    ...pieces(reply.text ?? '').map((content) => chunk({ content })),
    ...reply.calls.flatMap(({ id, name, argumentsText }, index) => [
      chunk({ tool_calls: [{ index, ...callOf(id, name, '') }] }),
      ...pieces(argumentsText).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    chunk({}, finishReasonOf(reply)),
  ]
  if (objectIn(request.stream_options).include_usage) chunks.push({ ...head, choices: [], usage: usageOf(reply) })
  return [...chunks, '[DONE]'].map((data) => ({ data }))
}
