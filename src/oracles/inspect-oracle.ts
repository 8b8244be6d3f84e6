import type { Json, JsonObject } from '../domain/json.ts'
import type { Issue } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { compileExpression, expressionIssues } from '../expressions/expression.ts'
import type { Read } from '../expressions/reads.ts'
import { templateIssues, templatesIn } from '../expressions/template.ts'
import { valueAt } from '../expressions/value-at.ts'
import { unknownName } from '../files/unknown-name.ts'
import { issuesOf } from '../files/zod-issues.ts'
import { claimSchemaIssues } from './claims/inspect.ts'
import { modelOfClaim, sourceOfClaim } from './claims/schema.ts'
import { type CaseData, type CaseInspection, caseInspector } from './inspect-case.ts'
import { ORACLES, oracleNamed } from './list.ts'
import { digestOf, namedFiles } from './named-files.ts'
import { claimsRead, readsRun, REPLY_NAMES, RUN_NAMES } from './names.ts'
import type { Oracle, SuiteView } from './oracle.ts'
import {
  draftOptions,
  expressionOptions,
  looksAtAllRuns,
  resolved,
  shapeOf,
  templateReads,
} from './property-options.ts'
import { readIssues } from './read-issues.ts'

export interface Inspection {
  /** Their paths start at the property. */
  issues: Issue[]
  scope: 'run' | 'case'
  /** Absolute paths. */
  files: string[]
  models: string[]
  /** What makes two properties comparable. It holds no key and no address. */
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
  if (!oracle)
    return unusable([
      {
        path: ['oracle'],
        ...unknownName(
          'oracle',
          name,
          ORACLES.map((known) => known.name),
        ),
      },
    ])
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
    identity: {
      oracle: name,
      options: written,
      files: files.map(digestOf),
      models: models.map((model) => modelIdentity(model, suite)),
      claims: Object.fromEntries(claims),
      ...(oracle.identity && { own: oracle.identity(options) }),
    },
    forCase: caseInspector({ oracle, written, reads: [...reads, ...claimReads], files, suite }),
  }
}

function unusable(issues: Issue[], scope: Inspection['scope'] = 'run'): Inspection {
  return { issues, scope, files: [], models: [], identity: null, forCase: () => ({ issues: [], reads: null }) }
}

/** A value that is a template is checked for each case, once it is filled in. */
function optionIssues(oracle: Oracle, written: JsonObject): Issue[] {
  const parsed = issuesOf(oracle.options, written)
  if (!('issues' in parsed)) return []
  const shape = shapeOf(oracle)
  return parsed.issues.filter(({ path }) => {
    const value = valueAt(written, path)
    const isKnown = !shape || Object.hasOwn(shape, path[0] ?? '')
    return !(isKnown && typeof value === 'string' && templatesIn(value).length > 0)
  })
}

function languageIssues(
  oracle: Oracle,
  written: JsonObject,
  options: JsonObject,
  suite: SuiteView,
  relation: boolean,
): Issue[] {
  const names = relation ? [...RUN_NAMES, 'original'] : RUN_NAMES
  const broken = templateIssues(written, names)
  if (broken.length > 0) return broken
  const inTemplates = templatesIn(written).flatMap(({ source, path }) => readIssues(source, names, suite.claims, path))
  const inExpressions = expressionOptions(oracle, options).flatMap(({ key, source }): Issue[] => {
    if (templatesIn(source).length === 0) return readIssues(source, names, suite.claims, [key])
    if (!templateReads({ source }).some(readsRun)) return []
    const message = `A template would make the text of a run part of the expression ${code(key)}.`
    return [{ path: [key], message, remedy: 'Leave out the braces: an expression reads the run by itself.' }]
  })
  return [...inTemplates, ...inExpressions]
}

/** Whether the oracle can be used as a relation, or without one. */
function placeIssues(oracle: Oracle, written: JsonObject, options: JsonObject, relation: boolean): Issue[] {
  const path = ['oracle']
  const name = code(oracle.name)
  if (!looksAtAllRuns(oracle, options)) {
    if (relation || !resolved(oracle.needs, options)?.includes('original')) return []
    return [
      {
        path,
        message: `${name} compares a run with its original.`,
        remedy: 'Move it under `relations`, with a `change`.',
      },
    ]
  }
  const message = `${name} looks at all runs of a case, so`
  if (relation)
    return [{ path, message: `${message} it cannot be a relation.`, remedy: 'Use `same` to compare the two runs.' }]
  if (!templateReads(written).some(readsRun)) return []
  return [
    {
      path,
      message: `${message} its templates cannot read one run.`,
      remedy: 'Use only `input`, `expected` and `environment`.',
    },
  ]
}

function modelIssues(models: string[], options: JsonObject, suite: SuiteView): Issue[] {
  return models
    .filter((model) => !Object.hasOwn(suite.models, model))
    .map((model) => ({
      path: [Object.keys(options).find((key) => options[key] === model) ?? 'oracle'],
      message: `There is no model ${code(model)}.`,
      remedy: `Define it under the suite's ${code('models')}, or name one that is there.`,
    }))
}

function modelIdentity(name: string, suite: SuiteView): Json {
  const spec = Object.hasOwn(suite.models, name) ? suite.models[name] : undefined
  return spec ? { provider: spec.provider, model: spec.model, parameters: spec.parameters ?? {} } : null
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
