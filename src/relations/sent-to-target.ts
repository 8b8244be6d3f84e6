import type { Case } from '../domain/case.ts'
import { canonicalJson, isObject, type JsonObject } from '../domain/json.ts'
import type { Read } from '../expressions/reads.ts'
import { valueAt } from '../expressions/value-at.ts'
import { templateReads } from '../oracles/property-options.ts'

/** All that a case's request holds, as a text to compare. */
export function requestOf({ input, turns, context = [], environment }: Case): string {
  return canonicalJson({ input, turns, context, environment })
}

/** The same, of the parts that reach the target. One with templates is sent only what these read. */
export function sentToTarget(testCase: Case): string {
  const paths = pathsSent(testCase)
  if (!paths || paths.some(([name]) => name === 'request')) return requestOf(testCase)
  const { input, turns, context = [], environment } = testCase
  const scope = { input, context, environment, message: input, messages: input }
  return canonicalJson({ turns, values: paths.map((path) => valueAt(scope, path) ?? null) })
}

/** None for a target that gets the whole request. */
function pathsSent({ target: { kind, options } }: Case): Read['path'][] | undefined {
  if (!isObject(options)) return undefined
  if (kind === 'model') return [['context'], ...pathsRead({ user: options.user ?? '{{ input }}' })]
  if (kind !== 'http' || (options.body === undefined && options.method !== 'GET')) return undefined
  const { url = '', headers = {}, body = {}, session = {} } = options
  return pathsRead({ url, headers, body, session })
}

/** Cut short where the request has more than the case, as in the text of an input that is a file. */
function pathsRead(templates: JsonObject): Read['path'][] {
  const depths = new Map<unknown, number>([
    ['input', 2],
    ['environment', 3],
  ])
  return templateReads(templates).map(({ path }) => path.slice(0, depths.get(path[0]) ?? 1))
}
