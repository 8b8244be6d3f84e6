import type { Notice } from '../../domain/notice.ts'
import type { Changes } from '../../domain/selection.ts'
import { changedPaths } from '../../github/changed-paths.ts'
import { mergeBaseOf, parentsByApi } from '../../github/commits.ts'
import { mergeBaseIn, parentsOf } from '../../processes/git.ts'
import type { Step } from '../step.ts'
import type { Proposal } from '../trigger.ts'
import { OTHER_CHECKOUT, testedCommit } from './checkout.ts'

export interface ProposedChanges {
  /** The commit that the checkout differs from by `changes` alone. */
  baseCommit: string
  changes: Changes
  warnings: Notice[]
}

export async function proposedChanges(step: Step, proposal: Proposal): Promise<ProposedChanges> {
  const { github, host } = step
  const tested = await testedCommit(step, proposal)
  if (tested === undefined) {
    const changes = { unknown: "the checkout is not this run's commit" }
    return { baseCommit: proposal.baseCommit, changes, warnings: [OTHER_CHECKOUT] }
  }
  // The event's base will do if GitHub cannot name a better one: the changes are then counted from there.
  const baseCommit = await baseOf(step, proposal, tested).catch(() => proposal.baseCommit)
  host.signal.throwIfAborted()
  const { kind, pullNumber, headCommit } = proposal
  const pull = kind === 'pull_request' && pullNumber !== undefined ? { number: pullNumber, headCommit } : undefined
  const changes = await changedPaths(github, { from: baseCommit, to: tested, pull }, host.cwd)
  return { baseCommit, changes, warnings: [] }
}

async function baseOf({ github, host }: Step, proposal: Proposal, tested: string): Promise<string> {
  if (proposal.kind === 'merge_group') return proposal.baseCommit
  if (tested !== proposal.headCommit) {
    // The test merge's first parent is the base branch as it was merged, which can be newer than the event says.
    const [base, head] = (await parentsOf(tested, host.cwd)) ?? (await parentsByApi(github, tested))
    if (base !== undefined && head === proposal.headCommit) return base
  }
  return (await mergeBaseIn(host.cwd, proposal.baseCommit, tested)) ?? mergeBaseOf(github, proposal.baseCommit, tested)
}
