import { chat } from './chat.ts'
import { messages } from './messages.ts'
import { converse, gemini, ollama } from './others.ts'
import type { Protocol, ScriptedProtocol } from './protocol.ts'
import { responses } from './responses.ts'

export const SCRIPTED: ScriptedProtocol[] = [chat, responses, messages]
const PROTOCOLS: Protocol[] = [...SCRIPTED, gemini, ollama, converse]

/** A base URL that is joined by hand may leave a slash too many, which providers overlook. */
export function endpointIn(path: string): string {
  return path.replace(/\/*(\?.*)?$/s, '').replace(/^\/+/, '/')
}

/** The API that a request calls. Others, such as embeddings, are passed on and recorded, and yield no trace. */
export function protocolOf({ method, path }: { method: string; path: string }): Protocol | undefined {
  return method === 'POST' ? PROTOCOLS.find((protocol) => protocol.path.test(endpointIn(path))) : undefined
}
