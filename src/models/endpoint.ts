import type { Host } from '../domain/host.ts'
import type { ModelSpec } from '../domain/model.ts'

const PROVIDERS = {
  openai: { baseUrl: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY' },
  anthropic: { baseUrl: 'https://api.anthropic.com/v1', keyVariable: 'ANTHROPIC_API_KEY' },
}

/** The variable that holds the key, where the suite gives neither a key nor an address. */
export function usualKeyVariable({ provider, base_url, api_key }: ModelSpec): string | undefined {
  return provider === 'local' || base_url || api_key ? undefined : PROVIDERS[provider].keyVariable
}

/** Where a hosted model answers. A provider's usual key is sent only to the provider itself. */
export function endpointOf(spec: ModelSpec, { env }: Pick<Host, 'env'>): { baseUrl: string; apiKey?: string } {
  if (spec.provider === 'local') throw new Error(`The local model ${spec.model} gives embeddings only.`)
  const provider = PROVIDERS[spec.provider]
  if (!spec.base_url) return { baseUrl: provider.baseUrl, apiKey: spec.api_key ?? env[provider.keyVariable] }
  const baseUrl = spec.base_url.replace(/\/+$/, '')
  const lacksVersion = spec.provider === 'anthropic' && !baseUrl.endsWith('/v1')
  return { baseUrl: lacksVersion ? `${baseUrl}/v1` : baseUrl, apiKey: spec.api_key }
}
