import type { Case } from '../../domain/case.ts'
import type { Host } from '../../domain/host.ts'
import { messageOf } from '../../domain/problem.ts'
import type { ModelRequest, Provider } from './exchange.ts'

const PROVIDERS = {
  openai: { variables: ['OPENAI_BASE_URL', 'OPENAI_API_BASE'], url: 'https://api.openai.com/v1' },
  anthropic: { variables: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_URL'], url: 'https://api.anthropic.com' },
}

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

/** The base URL, with its version, that the application would have used without the gateway. */
export function upstreamOf(
  provider: Provider,
  testCase: Pick<Case, 'gateway' | 'target'>,
  host: Pick<Host, 'env'>,
): string {
  const { variables, url } = PROVIDERS[provider]
  const inherited = [testCase.target.env, host.env].flatMap((env) => variables.map((name) => env[name])).find(Boolean)
  const base = (testCase.gateway?.upstreams?.[provider] ?? inherited ?? url).replace(/\/+$/, '')
  return provider === 'anthropic' && !base.endsWith('/v1') ? `${base}/v1` : base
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
