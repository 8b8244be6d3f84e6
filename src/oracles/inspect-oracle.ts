import type { Json, JsonObject } from '../domain/json.ts'
import { ownValue } from '../domain/own-value.ts'
import type { Issue } from '../domain/problem.ts'
import { compileExpression, expressionIssues } from '../expressions/expression.ts'
import type { Read } from '../expressions/reads.ts'
import { templatesIn } from '../expressions/template.ts'
import { fileDigest } from '../files/file-digest.ts'
import { unknownName } from '../files/unknown-name.ts'
import { plainest } from '../files/zod/plainest.ts'
import { claimSchemaIssues } from './claims/inspect.ts'
import { claimsSchema, modelOfClaim, sourceOfClaim } from './claims/schema.ts'
import { type CaseData, type CaseInspection, caseInspector } from './inspect-case.ts'
import { oracleNamed, ORACLES } from './list.ts'
import { namedFiles } from './named-files.ts'
import { claimsRead, REPLY_NAMES } from './names.ts'
import { languageIssues, modelIssues, optionIssues, placeIssues } from './option-issues.ts'
import type { Oracle, SuiteView } from './oracle.ts'
import { draftOptions, expressionOptions, looksAtAllRuns, resolved, templateReads } from './property-options.ts'

export interface Inspection {
  /** Their paths start at the property. */
  issues: Issue[]
  scope: 'run' | 'case'
  /** Absolute paths. */
  files: string[]
  models: string[]
  identity: Json
  forCase(this: void, data: CaseData): CaseInspection
}

/** Finds what is wrong with a property's oracle and options, and what it depends on, while the suite loads. */
export async function inspectOracle(
  name: string,
  written: JsonObject,
  suite: SuiteView,
  { relation }: { relation: boolean },
): Promise<Inspection> {
  const oracle = oracleNamed(name)
  if (!oracle) {
    const known = ORACLES.map((one) => one.name)
    return unusable([{ path: ['oracle'], ...unknownName('oracle', name, known) }])
  }
  const options = draftOptions(oracle, written)
  const faults = [...optionIssues(oracle, written), ...languageIssues(oracle, written, options, suite, relation)]
  if (faults.length > 0) return unusable(faults, oracle.check ? 'run' : 'case')

  const scope = looksAtAllRuns(oracle, options) ? 'case' : 'run'
  const reads = readsOfProperty(oracle, written, options)
  const claims = claimsRead(reads, suite.claims).map((claim) => [claim, suite.claims[claim]!] as const)
  const ownModels = oracle.models?.(options) ?? []
  const models = [...new Set([...ownModels, ...claims.flatMap(([, claim]) => modelOfClaim(claim) ?? [])])]
  const named = namedFiles(oracle, options, suite.dir)
  const issues = [
    ...named.issues,
    ...placeIssues(oracle, written, options, relation),
    ...modelIssues(ownModels, options, suite),
    ...(await claimSchemaIssues(claims, suite.dir)),
  ]
  const files = named.files
  if (issues.length === 0 && canInspect(oracle, written)) {
    issues.push(...((await oracle.inspect?.(options, suite)) ?? []))
    files.push(...((await oracle.moreFiles?.(options, suite)) ?? []).filter((file) => !files.includes(file)))
  }
  const claimReads = claims.flatMap(([, claim]) => readsIfValid(sourceOfClaim(claim)))
  return {
    issues,
    scope,
    files,
    models,
    identity: oracleIdentity({ oracle, written, options, files, models, claims }, suite),
    forCase: caseInspector({ oracle, written, reads: [...reads, ...claimReads], files, suite }),
  }
}

function unusable(issues: Issue[], scope: Inspection['scope'] = 'run'): Inspection {
  return { issues, scope, files: [], models: [], identity: null, forCase: () => ({ issues: [], reads: null }) }
}

/** An oracle's own inspection takes the options at their word, so none that it could misread may be a template. */
function canInspect(oracle: Oracle, written: JsonObject): boolean {
  if (templatesIn(written).length === 0) return true
  const parsed = oracle.options.safeParse(written)
  if (!parsed.success) return false
  const options = parsed.data as JsonObject
  const sources = expressionOptions(oracle, options).map(({ source }) => source)
  return (
    templatesIn([...sources, ...(oracle.files?.(options) ?? []), options.schema ?? null, options.pattern ?? null])
      .length === 0
  )
}

function readsIfValid(source: string): Read[] {
  return expressionIssues(source, REPLY_NAMES).length === 0 ? compileExpression(source).reads : []
}

function readsOfProperty(oracle: Oracle, written: JsonObject, options: JsonObject): Read[] {
  const whole = (name: string): Read => ({ path: [name], certain: false })
  const inExpressions = expressionOptions(oracle, options).flatMap(({ source }) => {
    if (templatesIn(source).length === 0) return compileExpression(source).reads
    return ['expected', 'claims'].filter((name) => source.includes(name)).map(whole)
  })
  const needs = oracle.readsAll ? ['expected', 'claims'] : (resolved(oracle.needs, options) ?? [])
  return [...inExpressions, ...templateReads(written), ...needs.map(whole)]
}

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
function oracleIdentity(definition: Definition, suite: SuiteView): Json {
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
