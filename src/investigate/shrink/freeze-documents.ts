import type { Case } from '../../domain/case.ts'
import type { Property } from '../../domain/property.ts'
import type { CheckedRun } from '../../domain/run.ts'
import { caseFrom } from '../case-file.ts'
import type { Lab } from '../lab.ts'
import { statusIn } from '../outcomes.ts'
import { withOnly } from '../with-only.ts'
import { isAboutRetrieval } from '../written-properties.ts'

/**
 * The case with the documents that a failing run retrieved, so that they can be removed. It is `undefined` if there are
 * none, if retrieval is what the property tests, or if the application retrieves its own whatever it is handed.
 */
export async function freezeDocuments(
  lab: Lab,
  testCase: Case,
  property: Property,
  runs: CheckedRun[],
): Promise<Case | undefined> {
  const context = runs.find((run) => statusIn(run, property) === 'fail')?.context
  if (testCase.context || !context?.length || isAboutRetrieval(property)) return undefined
  const fewer = context.slice(1)
  const [probe] = await lab.run(withOnly({ ...testCase, context: fewer }), 1)
  const isHeeded =
    probe && !probe.error && (probe.context ?? []).every(({ text }) => fewer.some((given) => given.text === text))
  return isHeeded ? caseFrom(lab.suite, { ...testCase.written, context }, lab.host) : undefined
}
