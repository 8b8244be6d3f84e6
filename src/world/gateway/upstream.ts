import type { Case } from '../../domain/case.ts'
import type { Host } from '../../domain/host.ts'
import { messageOf } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import type { Provider } from '../../domain/world.ts'
import type { ModelRequest } from './exchange.ts'

/** By provider: the variables from which its clients take their address. LangChain and LiteLLM have names of their own. */
export const ADDRESS_VARIABLES: Record<Provider, string[]> = {
  openai: ['OPENAI_BASE_URL', 'OPENAI_API_BASE'],
  anthropic: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_URL'],
  azure: ['AZURE_OPENAI_ENDPOINT', 'AZURE_API_BASE'],
  gemini: ['GOOGLE_GEMINI_BASE_URL'],
  ollama: ['OLLAMA_HOST', 'OLLAMA_BASE_URL', 'OLLAMA_API_BASE'],
  bedrock: ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME'],
}

/** Where a key belongs, by its shape. Many providers speak OpenAI's protocol, and several begin their keys with `sk-`. */
const HOMES: [Provider, key: RegExp, url: string][] = [
  ['openai', /^sk-(proj|svcacct|admin|None)-|^sk-.*T3BlbkFJ/, 'https://api.openai.com/v1'],
  ['openai', /^sk-or-/, 'https://openrouter.ai/api/v1'],
  ['openai', /^gsk_/, 'https://api.groq.com/openai/v1'],
  ['openai', /^xai-/, 'https://api.x.ai/v1'],
  ['anthropic', /^sk-ant-/, 'https://api.anthropic.com'],
  ['gemini', /^(AIza|AQ\.)/, 'https://generativelanguage.googleapis.com'],
  ['ollama', /^$/, 'http://127.0.0.1:11434'],
]

export const KEY_HEADERS = ['authorization', 'x-api-key', 'api-key', 'x-goog-api-key']

/** Headers that describe one connection, or a body's packing, which `fetch` undoes. */
const HOP_HEADERS = [
  'connection',
  'keep-alive',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
  'content-length',
]
const NOT_SENT = new Set([...HOP_HEADERS, 'host', 'expect', 'accept-encoding', 'x-passband-run', 'x-passband-world'])
const NOT_RETURNED = new Set([...HOP_HEADERS, 'content-encoding'])

/** The address that the suite or the environment gives a provider. */
export function statedUpstream(
  provider: Provider,
  { gateway, target }: Pick<Case, 'gateway' | 'target'>,
  host: Pick<Host, 'env'>,
): string | undefined {
  const variable = (names: string[]): string | undefined =>
    [target.env, host.env].flatMap((env) => names.map((name) => env[name])).find(Boolean)
  const stated = gateway?.upstreams?.[provider] ?? variable(ADDRESS_VARIABLES[provider])
  const region = provider === 'bedrock' && variable(['AWS_REGION', 'AWS_DEFAULT_REGION'])
  if (!stated) return region ? `https://bedrock-runtime.${region}.amazonaws.com` : undefined
  if (provider !== 'ollama' || stated.includes('://')) return stated
  return `http://${stated}${/:\d+/.test(stated) ? '' : ':11434'}`
}

/**
 * Where the application would have sent a request without the gateway. With no stated address, only a key that is
 * recognisably a provider's goes to that provider: the application's own default may be anywhere.
 */
export function routeOf(
  provider: Provider,
  { path, headers }: Pick<ModelRequest, 'path' | 'headers'>,
  testCase: Pick<Case, 'gateway' | 'target'>,
  host: Pick<Host, 'env'>,
): Pick<ModelRequest, 'url' | 'refusal'> {
  const key = KEY_HEADERS.map((name) => headers.get(name)).find(Boolean) ?? /[?&]key=([^&]*)/.exec(path)?.[1] ?? ''
  const home = HOMES.find(([own, shape]) => own === provider && shape.test(key.replace(/^bearer /i, '')))?.[2]
  // A request that is given a stored response needs no key, and must find the one that was stored with it.
  const usual = HOMES.find(([own]) => own === provider)?.[2] ?? ''
  const known = statedUpstream(provider, testCase, host) ?? home
  const base = (known ?? usual).replace(/\/+$/, '')
  const url = (provider === 'anthropic' && !base.endsWith('/v1') ? `${base}/v1` : base) + path
  if (known !== undefined) return { url }
  const name = headers.has('api-key') ? 'azure' : provider
  return {
    url,
    refusal: `The gateway cannot tell where this request was meant to go, since its key is not recognisably a provider's, so it sent nothing. Give the address in ${code(`gateway.upstreams.${name}`)}.`,
  }
}

/** Passes a request on. The response's body streams as it comes. */
export async function forward(request: ModelRequest, send: typeof fetch, signal: AbortSignal): Promise<Response> {
  const response = await send(request.url, {
    method: request.method,
    headers: [...request.headers].filter(([name]) => !NOT_SENT.has(name)),
    body: request.bytes.length > 0 ? request.bytes : undefined,
    redirect: 'manual',
    signal: request.signal ? AbortSignal.any([signal, request.signal]) : signal,
  })
  const headers = [...response.headers].filter(([name]) => !NOT_RETURNED.has(name))
  return new Response(response.body, { status: response.status, headers })
}

/** `fetch` keeps the reason for a failure in its cause. */
export function failureOf(error: unknown): string {
  const cause = error instanceof Error ? error.cause : undefined
  return messageOf(cause ?? error) || messageOf(error)
}
