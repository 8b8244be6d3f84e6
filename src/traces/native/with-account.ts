import type { Reply } from '../../domain/reply.ts'
import type { Native } from './native.ts'

/** A symbol, so that it passes through copies of a reply and never reaches a file. */
export const INFERRED = Symbol('inferred')

/** What was read from a library's result, which may cover only some of the model's calls, and not said outright. */
export interface Inferred {
  usage: boolean
  finishReasons: boolean
  model: boolean
}

export interface ReadReply extends Reply {
  [INFERRED]?: Inferred
}

/** Adds the usage, finish reasons and model of a library's result, where the reply has none of its own. */
export function withAccount(reply: ReadReply, native: Native): ReadReply {
  const model = [...new Set(native.models)].toSorted().join(', ')
  const inferred: Inferred = {
    usage: native.usage !== undefined && reply.usage === undefined,
    finishReasons: native.finishReasons !== undefined && reply.finish_reasons === undefined,
    model: model !== '' && reply.fingerprint?.model === undefined,
  }
  if (inferred.usage) reply.usage = native.usage
  if (inferred.finishReasons) reply.finish_reasons = native.finishReasons
  if (inferred.model) reply.fingerprint = { model, ...reply.fingerprint }
  if (Object.values(inferred).includes(true)) reply[INFERRED] = inferred
  return reply
}
