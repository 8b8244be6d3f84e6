import type { Dispatcher } from 'undici'
import type { Host } from '../domain/host.ts'
import { lazy } from '../domain/lazy.ts'

/** A `fetch` that honours `http_proxy`, `https_proxy` and `no_proxy`, and leaves time limits to its caller. Node's own does neither. */
export function proxyFetch(host: Pick<Host, 'env'>): typeof fetch {
  const client = lazy(() => httpClient(host))
  return async (input, init) => {
    const { undici, dispatcher } = await client()
    // The package's fetch has types of its own, and a `Response` that libraries do not take for the global one.
    const send = undici.fetch as unknown as (input: unknown, init: object) => Promise<Response>
    const { body, status, statusText, headers } = await send(input, { ...init, dispatcher })
    // A body that nothing holds is cancelled once its own response is collected.
    return new Response(body?.pipeThrough(new TransformStream()), { status, statusText, headers: [...headers] })
  }
}

/** Loopback is always direct. */
export async function httpClient({
  env,
}: Pick<Host, 'env'>): Promise<{ undici: typeof import('undici'); dispatcher: Dispatcher }> {
  const { default: undici } = await import('undici')
  const address = (proxy = ''): string => (proxy === '' || proxy.includes('://') ? proxy : `http://${proxy}`)
  const exempt = env.no_proxy || env.NO_PROXY || ''
  const dispatcher = new undici.EnvHttpProxyAgent({
    httpProxy: address(env.http_proxy || env.HTTP_PROXY),
    httpsProxy: address(env.https_proxy || env.HTTPS_PROXY),
    noProxy: exempt === '*' ? exempt : `${exempt},localhost,127.0.0.1,[::1]`,
    // Plain HTTP is forwarded: most proxies allow CONNECT to port 443 only.
    proxyTunnel: false,
    headersTimeout: 0,
    bodyTimeout: 0,
  })
  return { undici: undici as never, dispatcher }
}
