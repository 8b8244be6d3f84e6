import type { Case } from '../domain/case.ts'
import { canonicalJson, isObject, type JsonObject } from '../domain/json.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import type { Read } from '../expressions/reads.ts'
import { valueAt } from '../expressions/value-at.ts'
import { templateReads } from '../oracles/property-options.ts'
import { type ChangedCase, ChangeError } from './change.ts'
import { CHANGES } from './list.ts'

/** The case that a relation's follow-up runs, or why there is none. */
export function applyChange(
  original: Case,
  change: JsonObject,
  context: { seed: number; suite: Suite },
): ChangedCase | { error: string } {
  const definition = CHANGES.find(({ name }) => name in change)
  if (!definition) return { error: 'The relation names no known change.' }
  try {
    const changed = definition.apply(original, change[definition.name], context)
    if (canonicalJson(changed.case.tools) !== canonicalJson(original.tools))
      return { ...changed, case: { ...changed.case, tools_changed: true } }
    if (sentToTarget(changed.case) !== sentToTarget(original)) return changed
    const name = code(definition.name)
    if (requestOf(changed.case) === requestOf(original))
      return { error: `The change ${name} changed nothing in this case, so it tests nothing.` }
    return {
      error: `The change ${name} changed nothing that the target is sent, so it tests nothing: ${changed.description}, which none of the target's templates reads.`,
    }
  } catch (error) {
    if (error instanceof ChangeError) return { error: error.message }
    throw error
  }
}

/** All that a case's request holds, as a text to compare. */
function requestOf({ input, turns, context = [], environment }: Case): string {
  return canonicalJson({ input, turns, context, environment })
}

/** The same, of the parts that reach the target. One with templates is sent only what these read. */
function sentToTarget(testCase: Case): string {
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
