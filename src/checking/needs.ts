import type { Observation } from '../domain/observation.ts'
import { code } from '../domain/text.ts'
import type { Read } from '../expressions/reads.ts'
import { pathText } from '../expressions/syntax.ts'
import { valueAt } from '../expressions/value-at.ts'
import { CASE_NAMES, inEitherRun } from '../oracles/names.ts'
import { CheckError } from '../oracles/oracle.ts'

/** The path of a piece of evidence, such as `tool_calls`, `usage.cost_usd` or `original.state`. */
export type Need = Read['path']

const REMEDIES = new Map([
  [
    'tool_calls',
    'Return `tool_calls` or `messages` from the target; `tool_calls: []` says that there were none. One response of a model may be the last of a loop: return all of them in a list, or set `gateway: true`.',
  ],
  ['context', 'Give the case a `context`, or return the retrieved documents from the target.'],
  ['expected', 'Give the case an `expected`.'],
  ['input', 'Give the case an `input`.'],
])

/**
 * The evidence that these reads rest on. A field inside it may be absent, which is the application's doing; but a
 * figure of `usage` that was not supplied is unknown.
 */
export function needsOf(reads: readonly Read[]): Need[] {
  const needs = reads.flatMap((read) => {
    const [name, key] = inEitherRun(read)
    if (name === undefined || name === 'claims' || CASE_NAMES.includes(String(name))) return []
    const inRun = name === 'usage' && key !== undefined && read.certain ? [name, key] : [name]
    return [read.path[0] === 'original' ? ['original', ...inRun] : inRun]
  })
  return [...new Map(needs.map((need) => [pathText(need), need])).values()]
}

/** Throws a `CheckError` that names the first piece of evidence that the run lacks. */
export function requireEvidence(run: Observation, needs: readonly Need[]): void {
  for (const need of needs) {
    if (valueAt(run, need) !== undefined) continue
    const remedy = REMEDIES.get(String(need.at(-1))) ?? "Return it in the target's reply."
    throw new CheckError(`The run has no ${code(pathText(need))} to check. ${remedy}`)
  }
}
