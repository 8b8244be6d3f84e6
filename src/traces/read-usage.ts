import { isObject, type Json } from '../domain/json.ts'
import type { Usage } from '../domain/reply.ts'
import { valueAt } from '../expressions/value-at.ts'
import { objectIn } from './json-parts.ts'
import { notUnderstood, ReplyError } from './message.ts'

const INPUT = ['input_tokens', 'prompt_tokens', 'inputTokens', 'promptTokens', 'promptTokenCount', 'prompt_eval_count']
const OUTPUT = [
  'output_tokens',
  'completion_tokens',
  'outputTokens',
  'completionTokens',
  'candidatesTokenCount',
  'eval_count',
]
const TOTAL = ['total_tokens', 'totalTokens', 'totalTokenCount']
/** These count tokens that are part of the input. */
const CACHED = [
  'cached_tokens',
  'prompt_tokens_details.cached_tokens',
  'input_tokens_details.cached_tokens',
  'input_token_details.cache_read',
  'inputTokenDetails.cacheReadTokens',
  'cachedInputTokens',
  'cachedContentTokenCount',
  'prompt_cache_hit_tokens',
  'cache_read_tokens',
]
/** Anthropic and Bedrock count these beside the input. */
const READ_BESIDE = ['cache_read_input_tokens', 'cacheReadInputTokens']
const WRITTEN_BESIDE = ['cache_creation_input_tokens', 'cacheWriteInputTokens']

/** The tokens in any provider's or library's account of a call. The input includes what was cached, and the output reasoning. */
export function tokensIn(account: Json | undefined): Usage {
  const figure = (names: string[]): number | undefined =>
    names.map((name) => valueAt(objectIn(account), name.split('.'))).find((value) => typeof value === 'number')
  const [told, output, total, cachedWithin] = [figure(INPUT), figure(OUTPUT), figure(TOTAL), figure(CACHED)]
  // A proxy that speaks OpenAI's protocol for Anthropic passes both counts on, and its input includes them.
  const beside =
    figure(['prompt_tokens']) === undefined ? (figure(READ_BESIDE) ?? 0) + (figure(WRITTEN_BESIDE) ?? 0) : 0
  const input = told === undefined ? undefined : told + beside
  const cached = cachedWithin ?? figure(READ_BESIDE)
  // Gemini and Grok count reasoning in the total alone.
  const rest = total !== undefined && input !== undefined ? total - input : undefined
  return {
    ...(input !== undefined && { input_tokens: input }),
    ...((output ?? rest) !== undefined && { output_tokens: Math.max(output ?? 0, rest ?? 0) }),
    ...(cached ? { cached_tokens: cached } : {}),
  }
}

/** Usage in our own form, or as a provider spells it. */
export function readUsage(value: Json): Usage {
  if (!isObject(value)) throw notUnderstood("The reply's usage", value)
  for (const name of [...INPUT, ...OUTPUT, 'cost_usd']) {
    const figure = value[name] ?? 0
    if (typeof figure !== 'number' || figure < 0)
      throw new ReplyError(`The reply's usage.${name} must be a number from 0 up.`)
  }
  return { ...tokensIn(value), ...(typeof value.cost_usd === 'number' && { cost_usd: value.cost_usd }) }
}
