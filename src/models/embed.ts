import type { ModelSpec } from '../domain/model.ts'
import type { Usage } from '../domain/reply.ts'
import type { ChatOptions } from './chat.ts'

export interface Embedding {
  vector: number[]
  usage: Usage
}

/** One call to an OpenAI-compatible endpoint, with no retry. Its errors are like those of `chat`. */
export async function embed(spec: ModelSpec, text: string, options: ChatOptions): Promise<Embedding> {
  const { callEmbeddings } = await import('./call-provider.ts')
  return callEmbeddings(spec, text, options)
}
