import type { Notice } from '../../domain/notice.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Changes } from '../../domain/selection.ts'
import { code } from '../../domain/text.ts'
import { changedPaths } from '../../github/changed-paths.ts'
import { faultOf } from '../../github/client.ts'
import { mergeBaseOf, parentsByApi } from '../../github/commits.ts'
import { currentBranch, headCommit, headContains, parentsOf } from '../../processes/git.ts'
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
  const unknown = (why: string, warnings: Notice[] = []): ProposedChanges => ({
    baseCommit: proposal.baseCommit,
    changes: { unknown: why },
    warnings,
  })
  if (tested === undefined) return unknown("the checkout is not this run's commit", [OTHER_CHECKOUT])

  let baseCommit: string
  try {
    baseCommit = await baseOf(step, proposal, tested)
  } catch (error) {
    host.signal.throwIfAborted()
    return unknown(`GitHub could not name the base commit: ${code(faultOf(error))}`)
  }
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
  if (head === proposal.baseCommit || (await currentBranch(host.cwd)) === proposal.baseBranch) {
    throw new UsageError({
      message: 'The checkout is the base branch, so the change would pass without being tested.',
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
  return mergeBaseOf(github, proposal.baseCommit, tested)
}
