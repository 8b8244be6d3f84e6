import type { Case } from '../domain/case.ts'
import { canonicalJson, type JsonObject } from '../domain/json.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import { ChangeError, type ChangedCase } from './change.ts'
import { CHANGES } from './list.ts'
import { requestOf, sentToTarget } from './sent-to-target.ts'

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
