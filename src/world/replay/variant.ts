import type { Case } from '../../domain/case.ts'
import { hashOf } from '../../domain/hash.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { toolIdentity } from '../inspect-world.ts'
import type { RecordedRun } from './recording.ts'

/** What tells a relation's changed copy from the suite's case. A shuffle is drawn anew in each job, so order is apart. */
export function variantOf(testCase: Case, original: Case | undefined, redactor: Redactor): RecordedRun['variant'] {
  if (!original || testCase === original) return undefined
  if (!testCase.tools_changed && requestOf(testCase) === requestOf(original)) return undefined
  const { context = [], ...given } = redactor.value({
    input: testCase.input,
    turns: testCase.turns,
    context: testCase.context,
    vars: testCase.environment.vars,
    tools: testCase.tools_changed && toolIdentity(testCase.tools),
  })
  const documents = context.map(hashOf).toSorted()
  return { hash: hashOf({ ...given, documents }), context_ids: context.map(({ id }) => id) }
}

function requestOf({ input, turns, context, environment }: Case): string {
  return hashOf({ input, turns, context, vars: environment.vars })
}
