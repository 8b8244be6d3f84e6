import type * as z from 'zod'
import type { Host } from '../../domain/host.ts'
import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import type { ModelSpec } from '../../domain/model.ts'
import { type Entry, entryAt } from '../../files/entry.ts'
import { modelsSchema } from '../../models/schema.ts'
import { inspectClaims, inspectMetrics } from '../../oracles/claims/inspect.ts'
import { secretsIn } from '../../redaction/secrets.ts'
import { unfilledShape } from '../schema/shared-shape.ts'
import { suiteSchema } from '../schema/suite-schema.ts'
import { unsetProviderKeys } from '../variables/missing-variables.ts'
import { readFilled, type UnsetVariable } from '../variables/read-filled.ts'
import { Diagnostics } from './diagnostics.ts'
import type { Loading } from './loading.ts'
import { readFields } from './read-fields.ts'
import { type Level, readLevel, refuseReservedNames } from './read-level.ts'

const unfilledSuiteSchema = suiteSchema.extend({ ...unfilledShape, models: unfilledShape.target })

export type SuiteFields = z.output<typeof unfilledSuiteSchema>

/** The suite file, but for its cases. */
export interface Defaults {
  /** Complete only if loading finds no problem. */
  fields: Partial<SuiteFields>
  keysAreSound: boolean
  level: Level
  unsetOfModels: UnsetVariable[]
  loading: Loading
}

export async function readDefaults(entry: Entry<JsonObject>, dir: string, host: Host): Promise<Defaults> {
  const diagnostics = new Diagnostics()
  for (const secret of secretsIn(host.env)) diagnostics.secrets.add(secret)
  const fields = readFields(unfilledSuiteSchema, entry, diagnostics)
  const keysAreSound = diagnostics.reported === 0
  refuseReservedNames(entry, ['claims', 'metrics', 'models'], { diagnostics })

  const written = entry.value
  const { value: models, unset } =
    written.models === undefined
      ? { value: {}, unset: [] }
      : readFilled(modelsSchema, entry, 'models', { host, diagnostics })
  const view = {
    dir,
    models: models ?? standIns<ModelSpec>(written.models, { provider: 'openai', model: '' }),
    claims: fields.claims ?? standIns<JsonObject>(written.claims, {}),
  }
  if (fields.claims) diagnostics.addIssues(entryAt(entry, 'claims'), inspectClaims(view))
  if (fields.metrics) diagnostics.addIssues(entryAt(entry, 'metrics'), inspectMetrics(fields.metrics, view))

  const loading = { host, diagnostics, view, done: new Map() }
  const unsetOfModels = [...unset, ...unsetProviderKeys(models ?? {}, entry, host)]
  return { fields, keysAreSound, level: await readLevel(entry, fields, loading), unsetOfModels, loading }
}

/** The names of a mapping that has a problem still exist, or each use of one would be another problem. */
function standIns<Value>(written: Json | undefined, standIn: Value): Record<string, Value> {
  return Object.fromEntries(Object.keys(isObject(written) ? written : {}).map((name) => [name, standIn]))
}
