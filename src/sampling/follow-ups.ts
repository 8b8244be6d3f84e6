import type { CheckItem } from '../checking/run-checks.ts'
import type { Case } from '../domain/case.ts'
import type { FollowUp, Run } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import { applyChange } from '../relations/apply-change.ts'
import type { Runner } from '../targets/runner.ts'
import type { Tape } from '../world/replay/tape.ts'

/** For each relation of the case, the run of its changed request, with the same number and seed. */
export async function followUpsOf(
  testCase: Case,
  run: Run,
  runner: Runner,
  suite: Suite,
  tape?: Tape,
): Promise<CheckItem['followUps']> {
  if (run.error) return undefined
  let followUps: CheckItem['followUps']
  for (const { id, change } of testCase.properties) {
    if (!change) continue
    followUps ??= {}
    const changed = applyChange(testCase, change, { seed: run.seed, suite })
    if ('error' in changed) followUps[id] = changed
    else {
      const followUp = await runner.run({ case: changed.case, run: run.run, seed: run.seed, tape })
      const given = changedParts(testCase, changed.case)
      followUps[id] = { case: changed.case, run: { ...followUp, change: changed.description, given } }
    }
  }
  return followUps
}

function changedParts(original: Case, { input, context }: Case): FollowUp['given'] {
  return {
    input: input === original.input ? undefined : input,
    context: context === original.context ? undefined : context,
  }
}
