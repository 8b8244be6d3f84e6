import type { Result } from '../../domain/result.ts'
import { code } from '../../domain/text.ts'
import type { Stamp } from '../../github/comment/stamp.ts'
import { UnusableArtifact } from '../../github/download-files.ts'
import { labelsOf } from '../../github/pull-request.ts'
import type { Step } from '../step.ts'
import { type EndedRun, runUrl } from '../trigger.ts'

/** A fork can make up its runs. It cannot have the comment speak for a maintainer, or contradict its own rows. */
export async function refuseFalseClaims({ github }: Step, result: Result, pullNumber: number): Promise<void> {
  const { accepted_by: label, verdict, reasons, violations, slices } = result
  if (result.job !== 'check') throw new UnusableArtifact('It is of a baseline job.')
  if (verdict === 'pass' && (reasons.length > 0 || [...violations, ...slices].some(({ blocks }) => blocks))) {
    throw new UnusableArtifact('Its verdict is a pass, and its own rows block.')
  }
  if (label !== undefined && !(await labelsOf(github, pullNumber)).includes(label)) {
    throw new UnusableArtifact(`It was accepted by the label ${code(label)}, which the pull request does not have.`)
  }
}

/** Where the result came from, and what came before it, is not the artifact's to say. */
export function vouchedFor(result: Result, { inputs, trigger }: Step, run: EndedRun, stamp: Stamp): Result {
  return {
    ...result,
    origin: {
      commit: run.head_sha,
      run_url: runUrl(trigger, run.id),
      attempt: stamp.attempt,
      key: inputs.key,
      accept_label: inputs.acceptLabel,
    },
    earlier_violations: stamp.violations.length > 0 ? stamp.violations : undefined,
  }
}
