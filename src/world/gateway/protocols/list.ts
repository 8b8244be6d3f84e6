import { chat } from './chat.ts'
import { messages } from './messages.ts'
import type { Protocol } from './protocol.ts'
import { responses } from './responses.ts'

export const PROTOCOLS: Protocol[] = [chat, responses, messages]

/** The API that a request calls. Others, such as embeddings, are passed on and recorded, and yield no trace. */
export function protocolOf({ method, path }: { method: string; path: string }): Protocol | undefined {
  // A base URL that is joined by hand may leave a slash too many, which providers overlook.
  const endpoint = path.replace(/\/*(\?.*)?$/s, '').replace(/^\/+/, '/')
  return method === 'POST' ? PROTOCOLS.find((protocol) => protocol.path === endpoint) : undefined
}
