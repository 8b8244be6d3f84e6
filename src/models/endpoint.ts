import type { Host } from '../domain/host.ts'
import type { ModelSpec } from '../domain/model.ts'

type Env = Host['env']

const PROVIDERS: Record<
  Exclude<ModelSpec['provider'], 'local'>,
  { baseUrl(env: Env): string | undefined; key: string }
> = {
  openai: { baseUrl: () => 'https://api.openai.com/v1', key: 'OPENAI_API_KEY' },
  anthropic: { baseUrl: () => 'https://api.anthropic.com/v1', key: 'ANTHROPIC_API_KEY' },
  azure: { baseUrl: (env) => env.AZURE_OPENAI_ENDPOINT, key: 'AZURE_OPENAI_API_KEY' },
  google: { baseUrl: () => 'https://generativelanguage.googleapis.com/v1beta', key: 'GEMINI_API_KEY' },
  vertex: { baseUrl: () => 'https://aiplatform.googleapis.com/v1/publishers/google', key: 'GOOGLE_VERTEX_API_KEY' },
  bedrock: {
    baseUrl: (env) => `https://bedrock-runtime.${regionOf(env)}.amazonaws.com`,
    key: 'AWS_BEARER_TOKEN_BEDROCK',
  },
}

/** Parameters that the Responses API refuses, or names otherwise. */
const OF_CHAT =
  /^(max_(completion_)?tokens|response_format|seed|n|stop|logit_bias|logprobs|\w+_penalty|verbosity|tool_choice)$/

export interface Endpoint {
  baseUrl: string
  /** Such as Azure's `api-version`. It follows the path of each call. */
  query: string
  apiKey?: string
  api: 'chat' | 'responses'
}

export function regionOf(env: Env): string {
  return env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1'
}

/** The variable that holds the key, where the suite gives neither a key nor an address. */
export function usualKeyVariable({ provider, base_url, api_key }: ModelSpec, env: Env): string | undefined {
  if (provider === 'local' || base_url || api_key) return undefined
  return provider === 'bedrock' && env.AWS_ACCESS_KEY_ID ? undefined : PROVIDERS[provider].key
}

/** Where a hosted model answers. A provider's usual key is sent only to the provider itself. */
export function endpointOf(spec: ModelSpec, { env }: Pick<Host, 'env'>): Endpoint {
  const { provider, base_url: written } = spec
  if (provider === 'local') throw new Error(`The local model ${spec.model} gives embeddings only.`)
  const address = written || PROVIDERS[provider].baseUrl(env)
  if (!address)
    throw new Error(`The model ${spec.model} has no address. Give it base_url, or set AZURE_OPENAI_ENDPOINT.`)
  const [, base = '', query = ''] = /^([^?]*?)\/*(\?.*)?$/s.exec(address) ?? []
  const lacksVersion =
    provider === 'anthropic' ? !base.endsWith('/v1') : provider === 'azure' && !base.includes('/openai')
  const isOwn = provider === 'openai' && base === PROVIDERS.openai.baseUrl(env)
  const needsChat = Object.keys(spec.parameters ?? {}).some((name) => OF_CHAT.test(name))
  return {
    baseUrl: lacksVersion ? `${base}${provider === 'azure' ? '/openai' : ''}/v1` : base,
    query,
    apiKey: spec.api_key ?? (written ? undefined : env[PROVIDERS[provider].key]),
    api: spec.api ?? (isOwn && !needsChat ? 'responses' : 'chat'),
  }
}
