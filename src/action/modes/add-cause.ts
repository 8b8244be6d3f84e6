import { summary } from '@actions/core'
import { blame } from '../../commands/blame.ts'
import { symptomsOf } from '../../commands/blame/symptoms.ts'
import { messageOf } from '../../domain/problem.ts'
import type { Result } from '../../domain/result.ts'
import type { Suite } from '../../domain/suite.ts'
import { causeAnnotations } from '../../report/annotations.ts'
import { causeSection } from '../../report/comment/changes.ts'
import { digestOf } from '../../report/digest.ts'
import type { Commenter } from '../publish/commenter.ts'
import type { Step } from '../step.ts'

/** The verdict is out already, and nothing that goes wrong here changes it. */
export async function addCause(step: Step, suite: Suite, gated: Result, commenter?: Commenter): Promise<void> {
  const { host, log, out, trigger } = step
  const baseCommit = gated.origin.base_commit
  if (!trigger.proposal || baseCommit === undefined || symptomsOf(gated).length === 0) return
  try {
    const options = { out, seed: gated.seed, baseCommit, byCommit: false, withoutSecrets: trigger.restricted }
    const result = await blame(suite, gated, options, host)
    for (const annotation of causeAnnotations(result)) log.annotate(annotation)
    await summary.addRaw(log.redactor().mask(`\n${causeSection(digestOf(result))}\n`), true).write()
    await commenter?.post({ result })
  } catch (error) {
    host.signal.throwIfAborted()
    log.warn(`The cause was not added to the comment: ${messageOf(error)}`)
  }
}
