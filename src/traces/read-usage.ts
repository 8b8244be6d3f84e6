import { isObject, type Json } from '../domain/json.ts'
import type { Usage } from '../domain/reply.ts'
import { notUnderstood, ReplyError } from './message.ts'

const SPELLINGS = {
  input_tokens: ['input_tokens', 'prompt_tokens', 'inputTokens'],
  output_tokens: ['output_tokens', 'completion_tokens', 'outputTokens'],
  cost_usd: ['cost_usd'],
} as const

/** Usage in our own form, or as a provider spells it. */
export function readUsage(value: Json): Usage {
  if (!isObject(value)) throw notUnderstood("The reply's usage", value)
  const usage: Usage = {}
  for (const key of ['input_tokens', 'output_tokens', 'cost_usd'] as const) {
    const figure = SPELLINGS[key].map((name) => value[name]).find((found) => found !== undefined && found !== null)
    if (figure === undefined) continue
    if (typeof figure !== 'number' || figure < 0)
      throw new ReplyError(`The reply's usage.${key} must be a number from 0 up.`)
    usage[key] = figure
  }
  return usage
}
