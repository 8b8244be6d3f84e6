import { isObject, type Json, type JsonObject } from '../../../domain/json.ts'
import type { StreamEvent } from '../event-stream.ts'
import { fragmentsIn, numberIn, objectIn, objectsIn, pieces, textIn } from './protocol.ts'
import type { Answer, Fragment, Protocol, ScriptedReply } from './protocol.ts'

/** OpenAI's Chat Completions. */
export const chat: Protocol = {
  path: '/chat/completions',
  conversation: (request) => objectsIn(request.messages),
  read,
  assemble,
  fragments,
  write,
  stream,
}

function read(body: JsonObject): Answer | undefined {
  if (!Array.isArray(body.choices)) return undefined
  const choices = objectsIn(body.choices)
  const usage = objectIn(body.usage)
  return {
    // Further choices are alternatives to the first, not later steps.
    messages: choices.slice(0, 1).map(({ message }) => ({ content: null, ...objectIn(message), role: 'assistant' })),
    finishReasons: choices.map((choice) => textIn(choice.finish_reason)),
    model: textIn(body.model),
    systemFingerprint: textIn(body.system_fingerprint),
    inputTokens: numberIn(usage.prompt_tokens),
    outputTokens: numberIn(usage.completion_tokens),
  }
}

interface Draft {
  finishReason: Json
  calls: { index?: Json; id: string; name: string; arguments: string }[]
}

function assemble(chunks: JsonObject[]): JsonObject {
  const body: JsonObject = {}
  const drafts = new Map<number, Draft>()
  for (const chunk of chunks) {
    for (const key of ['model', 'system_fingerprint', 'usage']) if (chunk[key]) body[key] = chunk[key]
    for (const choice of objectsIn(chunk.choices)) {
      const index = numberIn(choice.index) ?? 0
      const draft = drafts.get(index) ?? { finishReason: null, calls: [] }
      drafts.set(index, draft)
      draft.finishReason = choice.finish_reason ?? draft.finishReason
      for (const piece of callPieces(objectIn(choice.delta))) addPiece(draft, piece)
    }
  }
  const choices = [...drafts]
    .toSorted(([a], [b]) => a - b)
    .map(([, { finishReason, calls }]) => ({
      finish_reason: finishReason,
      message: {
        tool_calls: calls.map(({ id, name, arguments: args }) => ({
          id: id || null,
          function: { name, arguments: args },
        })),
      },
    }))
  return { ...body, choices }
}

function callPieces(delta: JsonObject): JsonObject[] {
  return isObject(delta.function_call) ? [{ function: delta.function_call }] : objectsIn(delta.tool_calls)
}

function addPiece({ calls }: Draft, piece: JsonObject): void {
  const id = textIn(piece.id)
  const part = objectIn(piece.function ?? piece.custom)
  let call = calls.findLast(({ index }) => index === piece.index)
  // Some compatible servers give every call the same index, or none: a new id then starts a new call.
  if (!call || (id !== '' && call.id !== '' && id !== call.id && part.name)) {
    call = { index: piece.index, id, name: '', arguments: '' }
    calls.push(call)
  }
  call.id ||= id
  call.name ||= textIn(part.name)
  call.arguments += textIn(part.arguments ?? part.input)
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
