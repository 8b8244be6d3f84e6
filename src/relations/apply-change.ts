import type { Case } from '../domain/case.ts'
import { canonicalJson, type JsonObject } from '../domain/json.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import { ChangeError, type ChangedCase } from './change.ts'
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
    if (givenTo(changed.case) !== givenTo(original)) return changed
    return { error: `The change ${code(definition.name)} changed nothing in this case, so it tests nothing.` }
  } catch (error) {
    if (error instanceof ChangeError) return { error: error.message }
    throw error
  }
}

function givenTo({ input, turns, context = [], tools, environment }: Case): string {
  return canonicalJson({ input, turns, context, tools, environment })
}
