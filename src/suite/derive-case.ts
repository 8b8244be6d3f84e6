import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import { jsonCopy, type JsonObject } from '../domain/json.ts'
import type { Suite } from '../domain/suite.ts'
import { Diagnostics } from './load/diagnostics.ts'
import { knownDefaults } from './load/known-defaults.ts'
import { readCase } from './load/read-case.ts'
import { readDefaults } from './load/read-defaults.ts'

/**
 * A case from data, as if it stood in the suite. It takes the place of the suite's case of that id, if there is one.
 * Throws a `UsageError` with its problems.
 */
export async function deriveCase(suite: Suite, written: JsonObject, host: Host): Promise<Case> {
  const place = suite.cases.find(({ id }) => id === written.id)?.place ?? { file: suite.file }
  const suiteEntry = { value: suite.written ?? {}, placeOf: () => ({ file: suite.file }) }
  const defaults = knownDefaults.get(suiteEntry.value) ?? (await readDefaults(suiteEntry, suite.dir, host))

  const diagnostics = new Diagnostics()
  for (const secret of suite.secrets) diagnostics.secrets.add(secret)
  // As a file would give it: without the keys whose value is `undefined`.
  const value = jsonCopy<JsonObject>(written)
  const read = await readCase(
    { value, placeOf: () => place },
    { ...defaults, loading: { ...defaults.loading, host, diagnostics } },
  )
  diagnostics.throwIfAny(suite.file)
  if (!read.case)
    throw new Error(`The suite ${suite.name} was not loaded from a file, so no case can be derived from it.`)
  return read.case
}
