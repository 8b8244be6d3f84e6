import type { JsonObject } from '../domain/json.ts'
import type { Issue } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { templateIssues, templatesIn } from '../expressions/template.ts'
import { valueAt } from '../expressions/value-at.ts'
import { issuesOf } from '../files/zod-issues.ts'
import { readsRun, RUN_NAMES } from './names.ts'
import type { Oracle, SuiteView } from './oracle.ts'
import { expressionOptions, looksAtAllRuns, resolved, shapeOf, templateReads } from './property-options.ts'
import { readIssues } from './read-issues.ts'

/** A value that is a template is checked for each case, once it is filled in. */
export function optionIssues(oracle: Oracle, written: JsonObject): Issue[] {
  const parsed = issuesOf(oracle.options, written)
  if (!('issues' in parsed)) return []
  const shape = shapeOf(oracle)
  return parsed.issues.filter(({ path }) => {
    const value = valueAt(written, path)
    const isKnown = !shape || Object.hasOwn(shape, path[0] ?? '')
    return !(isKnown && typeof value === 'string' && templatesIn(value).length > 0)
  })
}

export function languageIssues(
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
export function placeIssues(oracle: Oracle, written: JsonObject, options: JsonObject, relation: boolean): Issue[] {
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

export function modelIssues(models: string[], options: JsonObject, suite: SuiteView): Issue[] {
  return models
    .filter((model) => !Object.hasOwn(suite.models, model))
    .map((model) => ({
      path: [Object.keys(options).find((key) => options[key] === model) ?? 'oracle'],
      message: `There is no model ${code(model)}.`,
      remedy: `Define it under the suite's ${code('models')}, or name one that is there.`,
    }))
}
