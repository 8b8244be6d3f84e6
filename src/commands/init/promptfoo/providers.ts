import type { JsonObject } from '../../../domain/json.ts'
import { type Entry, entryAt, itemsOf } from '../../../files/entry.ts'
import { type Conversion, fieldsOf } from './conversion.ts'
import { inlined } from './read-tests.ts'

export interface Provider {
  id: string
  label?: string
  entry: Entry
  config: Partial<JsonObject>
  /** The labels of the prompts that it is for. Default: all. */
  prompts?: Entry
  transform?: string
}

export async function readProviders(written: Entry, conversion: Conversion): Promise<Provider[]> {
  const providers: Provider[] = []
  for (const item of itemsOf(written)) {
    const isListing = typeof item.value === 'string' && /^file:\/\/.*\.(ya?ml|json)$/.test(item.value)
    const items = isListing ? await inlined(item, 'A file of providers', conversion) : [item]
    providers.push(...items.map((one) => readProvider(one, conversion)))
  }
  return providers
}

/** A provider is its id, a mapping with `id`, or a mapping from its id to the rest. */
export function readProvider(written: Entry, conversion: Conversion): Provider {
  if (typeof written.value === 'string') return { id: written.value, entry: written, config: {} }
  const { id: ownId } = fieldsOf(written.value)
  const [key = ''] = Object.keys(fieldsOf(written.value))
  const entry = typeof ownId === 'string' ? written : entryAt(written, key)
  const { label, config, prompts, transform } = fieldsOf(entry.value)
  conversion.noteOtherKeys(entry, ['id', 'label', 'config', 'prompts', 'transform'])
  return {
    id: typeof ownId === 'string' ? ownId : key,
    label: typeof label === 'string' ? label : undefined,
    entry,
    config: fieldsOf(config),
    prompts: prompts ? entryAt(entry, 'prompts') : undefined,
    transform: typeof transform === 'string' ? transform : undefined,
  }
}
