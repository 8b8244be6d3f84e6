import type { ModelRequest } from './exchange.ts'
import { PROTOCOLS } from './protocols/list.ts'
import { messages } from './protocols/messages.ts'

/** The arguments of `fetch`, as a request to a provider. The path leaves out the base URL, which a fork may not know. */
export async function modelRequest(input: Parameters<typeof fetch>[0], init?: RequestInit): Promise<ModelRequest> {
  const request = new Request(input, init)
  const { pathname, search } = new URL(request.url)
  const protocol = PROTOCOLS.find(({ path }) => pathname.endsWith(path))
  return {
    provider: protocol === messages ? 'anthropic' : 'openai',
    method: request.method,
    path: (protocol?.path ?? pathname) + search,
    headers: request.headers,
    bytes: new Uint8Array(await request.arrayBuffer()),
    url: request.url,
    signal: init?.signal,
  }
}
