import { ownValue } from '../../domain/own-value.ts'
import type { LocalEmbedder } from '../../models/local-embedder.ts'
import type { CheckContext } from '../oracle.ts'
import { recalled, withModel } from './asking/ask.ts'

const MOST_REMEMBERED = 1000

/** The job's one instance of an entry of `models`, if that is a local one. */
export function localEmbedder(name: string, { suite, host, shared }: CheckContext): Promise<LocalEmbedder> | undefined {
  const spec = ownValue(suite.models, name)
  if (spec?.provider !== 'local') return undefined
  return shared(`local model ${name}`, async () => {
    const { openLocalEmbedder } = await import('../../models/local-embedder.ts')
    return openLocalEmbedder(spec, suite.dir, host)
  })
}

/** A text's vector. A hosted model's is kept with the run, in single precision. */
export async function embeddingOf(text: string, model: string, context: CheckContext): Promise<number[]> {
  if (!context.answers || localEmbedder(model, context)) return embedded(text, model, context)
  const packed = await recalled(model, [text], context, async () =>
    Buffer.from(Float32Array.from(await embedded(text, model, context)).buffer).toString('base64'),
  )
  return Array.from(new Float32Array(Uint8Array.from(Buffer.from(packed, 'base64')).buffer))
}

/** Every run of a case has the same reference, so the texts used last are remembered. */
function embedded(text: string, model: string, context: CheckContext): Promise<number[]> {
  const known = context.shared(`embeddings ${model}`, () => new Map<string, Promise<number[]>>())
  const vector =
    known.get(text) ??
    localEmbedder(model, context)?.then((embedder) => embedder.embed(text)) ??
    withModel(model, context, (client) => client.embed(text, context.spend))
  known.delete(text)
  known.set(text, vector)
  if (known.size > MOST_REMEMBERED) known.delete(known.keys().next().value!)
  return vector.catch((error: unknown) => {
    known.delete(text)
    throw error
  })
}
