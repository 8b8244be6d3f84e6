import type { Dispatcher } from 'undici'
import type { Host } from '../domain/host.ts'

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/

/** A `fetch` that honours `http_proxy`, `https_proxy` and `no_proxy`, which Node's own ignores. Loopback is direct. */
export function proxyFetch({ env }: Pick<Host, 'env'>): typeof fetch {
  if (!hasProxy(env)) return (input, init) => fetch(input, init)
  let proxied: Promise<typeof fetch> | undefined
  return async (input, init) => {
    if (!proxyFor(new URL(input instanceof Request ? input.url : input), env)) return fetch(input, init)
    proxied ??= throughProxies(env)
    return (await proxied)(input, init)
  }
}

function hasProxy(env: Host['env']): boolean {
  return Boolean(env.http_proxy || env.HTTP_PROXY || env.https_proxy || env.HTTPS_PROXY)
}

/** The address of the proxy that carries a request, if one does. */
export function proxyFor(url: URL, env: Host['env']): string | undefined {
  const isSecure = url.protocol === 'https:'
  const proxy = (isSecure && (env.https_proxy || env.HTTPS_PROXY)) || env.http_proxy || env.HTTP_PROXY
  if (!proxy || LOOPBACK.test(url.hostname)) return undefined
  const port = url.port || (isSecure ? '443' : '80')
  const exempt = (env.no_proxy || env.NO_PROXY || '').toLowerCase().split(/[\s,]+/)
  if (exempt.some((entry) => covers(entry, url.hostname, port))) return undefined
  return proxy.includes('://') ? proxy : `http://${proxy}`
}

/** As curl has it, a name in `no_proxy` covers its subdomains. */
function covers(entry: string, hostname: string, port: string): boolean {
  if (entry === '*' || `[${entry}]` === hostname) return true
  const [, name, onlyPort = port] = /^(?:\*?\.)?(.+?)(?::(\d+))?$/.exec(entry) ?? []
  return name !== undefined && onlyPort === port && (hostname === name || hostname.endsWith(`.${name}`))
}

async function throughProxies(env: Host['env']): Promise<typeof fetch> {
  const { default: undici } = await import('undici')
  // The route is chosen for each origin, since a redirect may lead to one that is exempt.
  const dispatcher = new undici.Agent({
    factory(origin): Dispatcher {
      const uri = proxyFor(new URL(origin), env)
      // Plain HTTP is forwarded: most proxies allow CONNECT to port 443 only.
      return uri ? new undici.ProxyAgent({ uri, proxyTunnel: false }) : new undici.Pool(origin)
    },
  })
  // The package's fetch is the global one's twin, with types of its own.
  const undiciFetch = undici.fetch as unknown as (input: unknown, init: object) => Promise<Response>
  return (input, init) => undiciFetch(input, { ...init, dispatcher })
}
