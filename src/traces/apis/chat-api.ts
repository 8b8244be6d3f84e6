import { asText, isObject, parseJson, type Json, type JsonObject } from '../../domain/json.ts'
import { numberIn, objectIn, objectsIn, textIn } from '../json-parts.ts'
import { tokensIn } from '../read-usage.ts'
import type { Answer, Api } from './api.ts'

/** OpenAI's Chat Completions. */
export const chatApi: Api = { read, assemble }

function read(body: JsonObject): Answer | undefined {
  if (!Array.isArray(body.choices)) return undefined
  const choices = objectsIn(body.choices)
  return {
    // Further choices are alternatives to the first, not later steps.
    messages: choices.slice(0, 1).map(({ message }) => ({ content: null, ...objectIn(message), role: 'assistant' })),
    finishReasons: choices.map((choice) => textIn(choice.finish_reason)),
    model: textIn(body.model),
    systemFingerprint: textIn(body.system_fingerprint),
    usage: tokensIn(body.usage),
  }
}

interface Draft {
  finishReason: Json
  text: string
  calls: { index?: Json; id: string; name: string; arguments: string }[]
}

function assemble(chunks: JsonObject[]): JsonObject {
  const body: JsonObject = {}
  const drafts = new Map<number, Draft>()
  for (const chunk of chunks) {
    for (const key of ['model', 'system_fingerprint', 'usage']) if (chunk[key]) body[key] = chunk[key]
    for (const choice of objectsIn(chunk.choices)) {
      const index = numberIn(choice.index) ?? 0
      const draft = drafts.get(index) ?? { finishReason: null, text: '', calls: [] }
      drafts.set(index, draft)
      draft.finishReason = choice.finish_reason ?? draft.finishReason
      const delta = objectIn(choice.delta)
      draft.text += textIn(delta.content) + textIn(delta.refusal)
      for (const piece of callPieces(delta)) addPiece(draft, piece)
    }
  }
  const choices = [...drafts]
    .toSorted(([a], [b]) => a - b)
    .map(([, { finishReason, text, calls }]) => ({
      finish_reason: finishReason,
      message: {
        content: text,
        tool_calls: calls.map(({ id, name, arguments: args }) => ({
          id: id || null,
          function: { name, arguments: args },
        })),
      },
    }))
  return { ...body, choices }
}

export function callPieces(delta: JsonObject): JsonObject[] {
  return isObject(delta.function_call) ? [{ function: delta.function_call }] : objectsIn(delta.tool_calls)
}

function addPiece({ calls }: Draft, piece: JsonObject): void {
  const id = textIn(piece.id)
  const part = objectIn(piece.function ?? piece.custom)
  let call = calls.findLast(({ index }) => index === piece.index)
  // Some compatible servers give every call the same index, or none. A new id, or a name after a whole call, starts another.
  const isAnother = ({ id: known, name, arguments: args }: Draft['calls'][number]): boolean =>
    id !== '' && known !== '' ? id !== known : name !== '' && (name !== part.name || parseJson(args) !== undefined)
  if (!call || (part.name && isAnother(call))) {
    call = { index: piece.index, id, name: '', arguments: '' }
    calls.push(call)
  }
  call.id ||= id
  call.name ||= textIn(part.name)
  // Some compatible servers send the arguments whole, as an object.
  call.arguments += asText(part.arguments ?? part.input ?? '')
}
