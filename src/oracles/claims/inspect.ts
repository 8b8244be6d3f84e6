import type { JsonObject } from '../../domain/json.ts'
import type { Issue } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import { REPLY_NAMES, RUN_NAMES } from '../names.ts'
import type { SuiteView } from '../oracle.ts'
import { readIssues } from '../read-issues.ts'
import { BUILT_IN_METRICS } from './metrics.ts'
import { metricSpec, modelOfClaim, sourceOfClaim } from './schema.ts'

function modelIssues(model: string | undefined, suite: SuiteView, path: Issue['path']): Issue[] {
  if (model === undefined || Object.hasOwn(suite.models, model)) return []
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

/** Likewise, starting with a metric's name. */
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
