import { chat } from './chat.ts'
import { messages } from './messages.ts'
import type { Protocol } from './protocol.ts'
import { responses } from './responses.ts'

export const PROTOCOLS: Protocol[] = [chat, responses, messages]

/** The API that a request calls. Others, such as embeddings, are passed on and recorded, and yield no trace. */
export function protocolOf({ method, path }: { method: string; path: string }): Protocol | undefined {
  const endpoint = path.split('?')[0]
  return method === 'POST' ? PROTOCOLS.find((protocol) => protocol.path === endpoint) : undefined
}
