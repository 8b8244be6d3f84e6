import type { JsonObject } from './json.ts'
import type { Usage } from './reply.ts'

/** Dollars a million tokens. */
export interface Price {
  input: number
  output: number
  /** For input that the provider read from its cache. Default: `input`. */
  cached?: number
}

export interface ModelSpec {
  provider: 'openai' | 'anthropic' | 'azure' | 'google' | 'vertex' | 'bedrock' | 'local'
  model: string
  api?: 'chat' | 'responses'
  base_url?: string
  api_key?: string
  headers?: Record<string, string>
  parameters?: JsonObject
  price?: Price
  /** These three hold where the model checks runs. A target has its own. */
  concurrency?: number
  retries?: number
  timeout_seconds?: number
}

/** The tokens with their cost, which stays unknown without a price. */
export function priced(usage: Usage, price: Price | undefined): Usage {
  if (!price || usage.input_tokens === undefined || usage.output_tokens === undefined) return usage
  const saved = (usage.cached_tokens ?? 0) * (price.input - (price.cached ?? price.input))
  return { ...usage, cost_usd: (usage.input_tokens * price.input - saved + usage.output_tokens * price.output) / 1e6 }
}
