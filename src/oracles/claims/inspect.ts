import type { JsonObject } from '../../domain/json.ts'
import { type Issue, messageOf } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import { unfitModel } from '../meaning/asking/unfit-model.ts'
import { REPLY_NAMES, RUN_NAMES } from '../names.ts'
import type { SuiteView } from '../oracle.ts'
import { readIssues } from '../read-issues.ts'
import { compileSchema } from '../values/json-schema-validator.ts'
import { BUILT_IN_METRICS } from './metrics.ts'
import { metricSpec, modelOfClaim, sourceOfClaim } from './schema.ts'

function modelIssues(model: string | undefined, suite: SuiteView, path: Issue['path']): Issue[] {
  if (model === undefined) return []
  if (Object.hasOwn(suite.models, model)) return unfitModel(model, 'chat', suite, path)
  return [
    {
      path,
      message: `There is no model ${code(model)}.`,
      remedy: "Define it under the suite's `models`, or name one that is there.",
    },
  ]
}

/** What the schema cannot find. The paths start at `claims`' value, with a claim's name. */
export function inspectClaims(suite: SuiteView): Issue[] {
  return Object.entries(suite.claims).flatMap(([name, claim]) => [
    ...readIssues(sourceOfClaim(claim), REPLY_NAMES, {}, [name, 'path']),
    ...modelIssues(modelOfClaim(claim), suite, [name]),
  ])
}

/** Whether the schemas of these claims compile. That loads a library, so it is asked of the claims that a property reads. */
export async function claimSchemaIssues(claims: (readonly [string, JsonObject])[], dir: string): Promise<Issue[]> {
  const issues: Issue[] = []
  for (const [name, { schema }] of claims) {
    try {
      if (schema !== undefined) await compileSchema(schema, { dir })
    } catch (error) {
      const message = `The schema of the claim ${code(name)} is not valid: ${messageOf(error)}`
      issues.push({ path: [], message, remedy: "Correct it under the suite's `claims`." })
    }
  }
  return issues
}

/** What the schema cannot find in `metrics`. The paths start with a metric's name. */
export function inspectMetrics(metrics: Record<string, string | JsonObject>, suite: SuiteView): Issue[] {
  return Object.entries(metrics).flatMap(([name, written]) => {
    if (BUILT_IN_METRICS.includes(name)) {
      return [{ path: [name], message: `${code(name)} is measured already.`, remedy: 'Give your metric another name.' }]
    }
    const metric = metricSpec(written)
    return [
      ...readIssues(
        sourceOfClaim(metric),
        RUN_NAMES,
        suite.claims,
        typeof written === 'string' ? [name] : [name, 'path'],
      ),
      ...modelIssues(modelOfClaim(metric), suite, [name]),
    ]
  })
}
