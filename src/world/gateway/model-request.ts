import type { ModelRequest } from './exchange.ts'

const ENDPOINT = /\/(chat\/completions|responses|messages|model\/[^/]+\/converse)$/

/** The arguments of `fetch`, as a request to a provider. The path leaves out the base URL, which a fork may not know. */
export async function modelRequest(input: Parameters<typeof fetch>[0], init?: RequestInit): Promise<ModelRequest> {
  const request = new Request(input, init)
  const { pathname, search } = new URL(request.url)
  const path = ENDPOINT.exec(pathname)?.[0] ?? pathname
  return {
    provider: path === '/messages' ? 'anthropic' : 'openai',
    method: request.method,
    path: path + search,
    headers: request.headers,
    bytes: new Uint8Array(await request.arrayBuffer()),
    url: request.url,
    signal: init?.signal,
  }
}
