import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Host } from '../domain/host.ts'
import type { ModelSpec } from '../domain/model.ts'
import { messageOf, UsageError } from '../domain/problem.ts'
import { clip, code } from '../domain/text.ts'
import { proxyFetch } from './proxy-fetch.ts'

const PACKAGE = '@huggingface/transformers'

interface Extractor {
  (text: string, options: object): Promise<{ data: ArrayLike<number> }>
  dispose(): Promise<void>
}

/** The little that is used of the package, which belongs to the user's project and is never bundled. */
interface Transformers {
  pipeline(task: 'feature-extraction', model: string, options: object): Promise<Extractor>
  env: { cacheDir: string | null; remoteHost: string; fetch?: typeof fetch }
}

export interface LocalEmbedder {
  embed(text: string): Promise<number[]>
  close(): Promise<void>
}

/** Loads a Hugging Face model by name, or from a folder. Throws a `UsageError` if the package or the model is missing. */
export async function openLocalEmbedder(spec: ModelSpec, dir: string, host: Host): Promise<LocalEmbedder> {
  const transformers = await importFrom([dir, host.cwd], spec)
  const { HF_HOME: home, HF_ENDPOINT: hub } = host.env
  if (home) transformers.env.cacheDir = path.resolve(host.cwd, home, 'transformers.js')
  if (hub) transformers.env.remoteHost = hub.replace(/\/*$/, '/')
  transformers.env.fetch = proxyFetch(host)

  const { pooling = 'mean', ...loading } = spec.parameters ?? {}
  const folder = path.resolve(dir, spec.model)
  const source = fs.existsSync(path.join(folder, 'config.json')) ? folder : spec.model
  const extract = await transformers
    .pipeline('feature-extraction', source, { dtype: 'fp32', ...loading })
    .catch((error: unknown) => {
      throw new UsageError({
        message: `The local model ${code(spec.model)} could not be loaded: ${code(clip(messageOf(error), 300))}.`,
        remedy: 'Name a Hugging Face model with ONNX weights, such as `Xenova/all-MiniLM-L6-v2`, or a folder with one.',
      })
    })

  // One text at a time: the runtime uses every core for each, and padding in a batch would change the vectors.
  let last: Promise<unknown> = Promise.resolve()
  return {
    embed(text) {
      const output = last.then(() => {
        host.signal.throwIfAborted()
        return extract(text, { pooling, normalize: true })
      })
      last = output.catch(() => undefined)
      return output.then(({ data }) => Array.from(data))
    },
    close: () => last.then(() => extract.dispose()),
  }
}

async function importFrom(folders: string[], { model }: ModelSpec): Promise<Transformers> {
  const remedy = `Install it in the project: npm install --save-dev ${PACKAGE}`
  const entry = folders.map(entryFrom).find((file) => file !== undefined)
  if (!entry) throw new UsageError({ message: `The local model ${code(model)} needs ${code(PACKAGE)}.`, remedy })
  try {
    const loaded = (await import(pathToFileURL(entry).href)) as Transformers & { default?: Transformers }
    return loaded.default ?? loaded
  } catch (error) {
    throw new UsageError({ message: `${code(PACKAGE)} did not load: ${code(clip(messageOf(error), 300))}.`, remedy })
  }
}

function entryFrom(folder: string): string | undefined {
  try {
    return createRequire(path.join(folder, 'package.json')).resolve(PACKAGE)
  } catch {
    return undefined
  }
}
