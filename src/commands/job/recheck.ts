import { messageOf } from '../../domain/problem.ts'
import type { RecheckRow } from '../../domain/result.ts'
import { code } from '../../domain/text.ts'
import type { Flagged } from '../../gate/flagged.ts'
import { confirms } from '../../gate/recheck.ts'
import type { Prepared } from './prepare.ts'
import { runBothCommits } from './run-both-commits.ts'
import type { Sampled } from './sample-job.ts'

export interface Rechecked {
  rows: RecheckRow[]
  /** The tests that the fresh runs did not confirm. */
  cleared: Flagged[]
}

/**
 * Runs the cases of the tests that would block afresh, on this commit and on the base, so that a provider's drift since
 * the baseline hits both alike. A recheck that cannot be completed clears nothing.
 */
export async function recheck(job: Prepared, sampled: Sampled): Promise<Rechecked | undefined> {
  const flagged = sampled.gate.flagged()
  if (flagged.length === 0) return undefined
  try {
    const [base, head] = await runBothCommits(job, sampled, [...new Set(flagged.flatMap(({ cases }) => cases))])
    const rows = flagged.map((test) => ({
      slice: test.slice,
      case_id: test.case_id,
      property: test.property,
      ...confirms(test, base, head, flagged.length, job.suite.gate.recheck?.runs),
    }))
    return { rows, cleared: flagged.filter((_, index) => rows[index]?.confirmed === false) }
  } catch (error) {
    job.host.signal.throwIfAborted()
    sampled.warnings.push({
      kind: 'recheck_failed',
      message: 'The recheck could not be made, so the comparison with the stored baseline stands.',
      remedy: `Mend the cause below and run again. ${code('gate.recheck.setup')} must make the base commit's checkout ready to run.`,
      detail: job.redactor.text(messageOf(error)),
    })
    return undefined
  }
}
