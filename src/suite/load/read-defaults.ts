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
import { Findings } from './findings.ts'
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
  const findings = new Findings()
  for (const secret of secretsIn(host.env)) findings.secrets.add(secret)
  const fields = readFields(unfilledSuiteSchema, entry, findings)
  const keysAreSound = findings.reported === 0
  refuseReservedNames(entry, ['claims', 'metrics', 'models'], { findings })

  const written = entry.value
  const { value: models, unset } =
    written.models === undefined
      ? { value: {}, unset: [] }
      : readFilled(modelsSchema, entry, 'models', { host, findings })
  const view = {
    dir,
    models: models ?? standIns<ModelSpec>(written.models, { provider: 'openai', model: '' }),
    claims: fields.claims ?? standIns<JsonObject>(written.claims, {}),
  }
  if (fields.claims) findings.addIssues(entryAt(entry, 'claims'), inspectClaims(view))
  if (fields.metrics) findings.addIssues(entryAt(entry, 'metrics'), inspectMetrics(fields.metrics, view))

  const loading = { host, findings, view, done: new Map() }
  const unsetOfModels = [...unset, ...unsetProviderKeys(models ?? {}, entry, host)]
  return { fields, keysAreSound, level: await readLevel(entry, fields, loading), unsetOfModels, loading }
}

/** The names of a mapping that has a problem still exist, or each use of one would be another problem. */
function standIns<Value>(written: Json | undefined, standIn: Value): Record<string, Value> {
  return Object.fromEntries(Object.keys(isObject(written) ? written : {}).map((name) => [name, standIn]))
}
