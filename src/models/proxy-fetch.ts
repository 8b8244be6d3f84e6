import type { Host } from '../domain/host.ts'

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/

/** A `fetch` that honours `http_proxy`, `https_proxy` and `no_proxy`, which Node's own ignores. Loopback is direct. */
export function proxyFetch({ env }: Pick<Host, 'env'>): typeof fetch {
  const httpProxy = env.http_proxy || env.HTTP_PROXY
  const httpsProxy = env.https_proxy || env.HTTPS_PROXY
  if (!httpProxy && !httpsProxy) return (input, init) => fetch(input, init)

  const noProxy = env.no_proxy ?? env.NO_PROXY ?? ''
  let proxied: Promise<typeof fetch> | undefined
  return async (input, init) => {
    if (LOOPBACK.test(new URL(input instanceof Request ? input.url : input).hostname)) return fetch(input, init)
    proxied ??= throughProxy({ httpProxy: httpProxy ?? '', httpsProxy: httpsProxy ?? '', noProxy })
    return (await proxied)(input, init)
  }
}

async function throughProxy(proxies: {
  httpProxy: string
  httpsProxy: string
  noProxy: string
}): Promise<typeof fetch> {
  const { default: undici } = await import('undici')
  const dispatcher = new undici.EnvHttpProxyAgent(proxies)
  // The package's fetch is the global one's twin, with types of its own.
  const undiciFetch = undici.fetch as unknown as (input: unknown, init: object) => Promise<Response>
  return (input, init) => undiciFetch(input, { ...init, dispatcher })
}
