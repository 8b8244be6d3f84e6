import type { Issue } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { compileExpression, expressionIssues } from '../expressions/expression.ts'
import { suggestName, unknownName } from '../files/unknown-name.ts'
import { inEitherRun, RUN_NAMES } from './names.ts'

/** The values whose keys Passband fixes, so that a misspelt one can be refused before anything runs. */
const FIXED_KEYS = new Map([
  ['usage', ['input_tokens', 'output_tokens', 'cost_usd']],
  ['environment', ['model', 'parameters', 'clock', 'vars', 'mode', 'recording']],
  ['original', RUN_NAMES],
])

/** What is wrong with an expression over a run: its syntax, its names, and the keys that it reads. */
export function readIssues(source: string, names: readonly string[], claims: object, path: Issue['path']): Issue[] {
  const issues = expressionIssues(source, names, path)
  if (issues.length > 0) return issues
  return compileExpression(source).reads.flatMap((read) => {
    const [name, key] = inEitherRun(read)
    if (name === 'claims' && key !== undefined && !Object.hasOwn(claims, key)) {
      const { message, remedy } = unknownName('claim', String(key), Object.keys(claims))
      return {
        path,
        message,
        remedy: Object.keys(claims).length > 0 ? remedy : "Define it under the suite's `claims`.",
      }
    }
    const [root, field] = read.path.map(String)
    const known = FIXED_KEYS.get(root!)
    if (!known || field === undefined || known.includes(field)) return []
    return { path, message: `${code(root!)} has no ${code(field)}.`, remedy: suggestName(field, known, 'keys') }
  })
}
