import type { Json } from '../../domain/json.ts'
import { addUsage, type Usage } from '../../domain/reply.ts'

/** What a library's result says of the model's calls. */
export interface Account {
  usage?: Usage
  finishReasons?: string[]
  models?: string[]
}

/** The result of an SDK or a framework. */
export interface Native extends Account {
  messages: Json[]
  /** Where it is not the last text of the messages. */
  output?: Json
  /** It is one response of the model, which may be only the last of a tool loop. */
  single?: boolean
}

/** The account of several calls. A sum that lacks one call's tokens is unknown. */
export function joinAccounts(accounts: Account[]): Account {
  const usages = accounts.map(({ usage }) => usage)
  const finishReasons = accounts.flatMap((account) => account.finishReasons ?? [])
  return {
    usage: usages.every(Boolean) ? usages.reduce(addUsage, undefined) : undefined,
    finishReasons: finishReasons.length > 0 ? finishReasons : undefined,
    models: accounts.flatMap(({ models }) => models ?? []),
  }
}

/** The account of one call, from values that may be absent or of any type. */
export function accountOf(usage: Usage, finishReason: Json | undefined, model: Json | undefined): Account {
  const counted = usage.input_tokens !== undefined && usage.output_tokens !== undefined
  return {
    usage: counted ? usage : undefined,
    finishReasons: typeof finishReason === 'string' && finishReason !== '' ? [finishReason] : undefined,
    models: typeof model === 'string' && model !== '' ? [model] : undefined,
  }
}
