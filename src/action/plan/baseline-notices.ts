import type { Reason } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import { code } from '../../domain/text.ts'
import type { BaselineSearch } from '../../github/baseline/find-baseline.ts'
import { faultOf, isForbidden, statusOf } from '../../github/client.ts'
import { commit as shortCommit } from '../../report/words/figures.ts'

const RUN_BY_HAND = 'Run this workflow by hand on the base branch to store a new one.'

export const NO_ARTIFACTS: Notice = {
  kind: 'baseline_unsupported',
  message: 'On GitHub Enterprise Server, Passband cannot keep the baseline as an artifact.',
  remedy: 'Keep it in a file, and name that in the `baseline` input.',
}

export function unreachable(error: unknown): Reason {
  return {
    verdict: 'error',
    kind: 'baseline_unreachable',
    message: 'GitHub could not say whether a baseline exists, so no rate was compared.',
    remedy: remedyFor(error),
    detail: faultOf(error),
  }
}

function remedyFor(error: unknown): string {
  if (isForbidden(error)) return `Give the job the permissions ${code('actions: read')} and ${code('contents: read')}.`
  return statusOf(error) === 401
    ? `Give the input ${code('github-token')} a token that is valid.`
    : 'Run the job again.'
}

/** What the reader must know of a search. */
export function noticesOf(
  search: BaselineSearch<unknown>,
  wanted: { job: 'check' | 'baseline'; commit: string },
): { warnings: Notice[]; reasons: Reason[] } {
  const damage = search.damaged.map(({ commit, problem }): Notice => ({
    kind: 'damaged_baseline',
    message: `The baseline of ${shortCommit(commit)} cannot be read.`,
    remedy: wanted.job === 'check' ? RUN_BY_HAND : undefined,
    detail: problem,
  }))
  if (search.found) return { warnings: damage, reasons: [] }
  const passedOver = search.otherWorkflow === undefined ? undefined : untrusted(search.otherWorkflow)
  const doubts = search.exhaustive ? damage : [...damage, passedOver ?? OUT_OF_REACH]
  const absence = [...whyNone(search, wanted.commit), ...(passedOver && search.exhaustive ? [passedOver] : [])]
  // A baseline job begins afresh, since that is what mends it. A check must not pass for lack of a comparison.
  if (wanted.job === 'baseline') return { warnings: [...doubts, ...absence], reasons: [] }
  return { warnings: absence, reasons: doubts.map((doubt) => ({ ...doubt, verdict: 'error' })) }
}

const OUT_OF_REACH: Notice = {
  kind: 'baseline_out_of_reach',
  message: 'None of the latest baselines belongs to this commit, and there are too many to look at them all.',
  remedy: 'Bring the branch up to date with its base, or run this workflow by hand on the base branch.',
}

function whyNone({ stillRunning, sawExpired }: BaselineSearch<unknown>, base: string): Notice[] {
  const notices: Notice[] = []
  if (stillRunning) {
    notices.push({
      kind: 'baseline_running',
      message: `The baseline job of ${shortCommit(base)} is still running.`,
      remedy: 'Run this job again when it has ended.',
    })
  }
  if (sawExpired) {
    notices.push({
      kind: 'expired_baseline',
      message: 'The stored baseline has expired.',
      remedy: 'A scheduled workflow that starts this one keeps it fresh.',
    })
  }
  return notices
}

function untrusted(workflow: string): Notice {
  return {
    kind: 'untrusted_baseline',
    message: `A baseline was passed over, because another workflow made it: ${code(workflow)}.`,
    remedy: `To trust that workflow, name its file in the input ${code('baseline-workflow')}.`,
  }
}
