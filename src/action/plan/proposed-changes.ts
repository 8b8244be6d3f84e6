import type { Notice } from '../../domain/notice.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Changes } from '../../domain/selection.ts'
import { code } from '../../domain/text.ts'
import { changedPaths } from '../../github/changed-paths.ts'
import { mergeBaseOf, parentsByApi } from '../../github/commits.ts'
import { currentBranch, headCommit, headContains, mergeBaseIn, parentsOf } from '../../processes/git.ts'
import type { Step } from '../step.ts'
import type { Proposal } from '../trigger.ts'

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

const OTHER_CHECKOUT: Notice = {
  kind: 'other_checkout',
  message: 'The checkout is not the commit that started this run, so the verdict may be about other code.',
  remedy: 'Leave `ref` out of the checkout step.',
}

/** The run's commit or the pull request's head, whichever is checked out. */
async function testedCommit({ trigger, host }: Step, proposal: Proposal): Promise<string | undefined> {
  // Without git, the checkout step unpacks an archive of the run's commit.
  const head = (await headCommit(host.cwd)) ?? trigger.commit
  const known = [trigger.commit, proposal.headCommit]
  if (known.includes(head)) return head
  // An earlier step may have committed on top.
  for (const commit of known) if (await headContains(commit, host.cwd)) return commit
  const branch = await currentBranch(host.cwd)
  const isOn = (name: string | undefined): boolean => name !== undefined && name === branch
  const isBase = head === proposal.baseCommit || isOn(proposal.baseBranch)
  if (isBase || (isOn(trigger.defaultBranch) && !isOn(proposal.headBranch))) {
    throw new UsageError({
      message: `The checkout is the ${isBase ? 'base' : 'default'} branch, so the change would pass without being tested.`,
      remedy: `Leave ${code('ref')} out of the checkout step.`,
    })
  }
  return undefined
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
