import type { Case } from '../../domain/case.ts'
import { hashOf } from '../../domain/hash.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import type { RecordedRun } from './recording.ts'

/** What tells a relation's changed copy from the suite's case. A shuffle is drawn anew in each job, so order is apart. */
export function variantOf(testCase: Case, original: Case | undefined, redactor: Redactor): RecordedRun['variant'] {
  const given = ({ input, turns, context }: Case): string => hashOf({ input, turns, context })
  if (!original || testCase === original || given(testCase) === given(original)) return undefined
  const {
    input,
    turns,
    context = [],
  } = redactor.value({
    input: testCase.input,
    turns: testCase.turns,
    context: testCase.context,
  })
  const documents = context.map(hashOf).toSorted()
  return { hash: hashOf({ input, turns, documents }), context_ids: context.map(({ id }) => id) }
}
