import type { JsonObject } from '../../../domain/json.ts'
import { type Entry, entryAt } from '../../../files/entry.ts'
import { type Conversion, fieldsOf } from './conversion.ts'
import { addModel } from './models.ts'
import { readProvider } from './providers.ts'
import type { Test } from './read-tests.ts'

/** For each oracle that calls a model: its key in promptfoo's mapping of graders, and what it gets without one. */
const GRADERS = new Map([
  ['judge', { key: 'text', name: 'judge', fallback: 'openai:chat:{{ env.JUDGE_MODEL }}' }],
  ['similar', { key: 'embedding', name: 'embeddings', fallback: 'openai:embedding:text-embedding-3-large' }],
])

/** The option `model` of an oracle that calls one, which is added to `models`. */
export function graderOf(oracle: string, assertion: Entry, test: Test, conversion: Conversion): JsonObject {
  const grader = GRADERS.get(oracle)
  if (!grader) return {}
  const own = entryAt(assertion, 'provider')
  const given = own.value === null ? { value: test.options.provider ?? null, placeOf: () => test.place } : own
  const { text, embedding } = fieldsOf(given.value)
  const named = (text ?? embedding) ? entryAt(given, grader.key) : given
  const provider = named.value === null ? undefined : readProvider(named, conversion)
  if (provider && (oracle === 'similar') === provider.id.includes(':embedding'))
    return { model: addModel(provider, conversion, grader.name) }

  const entry = { value: grader.fallback, placeOf: () => conversion.config.placeOf([]) }
  if (oracle === 'judge')
    conversion.note(entry.placeOf(), 'No grader is named.', 'Name a dated model under `models`, or set `JUDGE_MODEL`.')
  return { model: addModel(readProvider(entry, conversion), conversion, grader.name) }
}
