import type { Json, JsonObject } from '../domain/json.ts'
import { ownValue } from '../domain/own-value.ts'
import { fileDigest } from '../files/file-digest.ts'
import { plainest } from '../files/zod/plainest.ts'
import { claimsSchema } from './claims/schema.ts'
import type { Oracle, SuiteView } from './oracle.ts'

interface Definition {
  oracle: Oracle
  written: JsonObject
  /** With their defaults. */
  options: JsonObject
  files: string[]
  models: string[]
  claims: (readonly [string, JsonObject])[]
}

/** The schema of a claim fills in none of these, since it must see which keys were written. */
const CLAIM_DEFAULTS = new Map<string, Json>([
  ['path', 'output'],
  ['pick', 'first'],
  ['model', 'judge'],
])

/** What makes two properties comparable. It holds no key and no address. Baselines store its hash: keep the recipe. */
export function oracleIdentity(definition: Definition, suite: SuiteView): Json {
  const { oracle, written, options, files, models, claims } = definition
  return {
    oracle: oracle.name,
    options: plainest(oracle.options, written),
    files: files.map(fileDigest),
    models: models.map((model) => modelIdentity(model, suite)),
    claims: plainest(claimsSchema, Object.fromEntries(claims.map(([name, claim]) => [name, claimIdentity(claim)]))),
    ...(oracle.identity && { own: oracle.identity(options) }),
  }
}

function modelIdentity(name: string, suite: SuiteView): Json {
  const spec = ownValue(suite.models, name)
  return spec ? { provider: spec.provider, model: spec.model, parameters: spec.parameters ?? {} } : null
}

function claimIdentity(claim: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(claim).filter(([key, value]) => value !== CLAIM_DEFAULTS.get(key)))
}
