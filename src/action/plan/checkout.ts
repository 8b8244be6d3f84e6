import type { Notice } from '../../domain/notice.ts'
import { UsageError } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import { BASELINE_EVENTS } from '../../github/baseline/trust.ts'
import { currentBranch, headCommit, headContains } from '../../processes/git.ts'
import type { Step } from '../step.ts'
import type { Proposal } from '../trigger.ts'
import type { Plan } from './plan.ts'

// Whether what is checked out is what the event is about.

export const OTHER_CHECKOUT: Notice = {
  kind: 'other_checkout',
  message: 'The checkout is not the commit that started this run, so the verdict may be about other code.',
  remedy: 'Leave `ref` out of the checkout step.',
}

/** The run's commit or the pull request's head, whichever is checked out. */
export async function testedCommit({ trigger, host }: Step, proposal: Proposal): Promise<string | undefined> {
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
      remedy: `Leave ${code('ref')} out of the checkout step, and keep ${code('working-directory')} within this repository's checkout.`,
    })
  }
  return undefined
}

/** Pull requests take an artifact for the baseline of its run's branch and commit, so it must be that. */
export async function obstacleToStoring({ trigger, host }: Step): Promise<string | undefined> {
  if (!BASELINE_EVENTS.includes(trigger.event)) return `the event is ${code(trigger.event)}`
  if (trigger.branch === undefined) return 'this run is not of a branch'
  const head = await headCommit(host.cwd)
  if (head === undefined || head === trigger.commit || (await headContains(trigger.commit, host.cwd))) return undefined
  return 'the checkout is not the commit that started this run'
}

export function notStored(obstacle: string): Notice {
  return { kind: 'not_stored', message: `No baseline is stored, because ${obstacle}.` }
}

/** Another job's plan, held against this job's own checkout: a merge makes runs too. */
export async function forOwnCheckout(step: Step, plan: Plan): Promise<Plan> {
  const { proposal } = step.trigger
  if (proposal && plan.job === 'check') {
    return (await testedCommit(step, proposal)) ? plan : { ...plan, warnings: [...plan.warnings, OTHER_CHECKOUT] }
  }
  const obstacle = plan.stores && (await obstacleToStoring(step))
  return obstacle ? { ...plan, stores: false, warnings: [...plan.warnings, notStored(obstacle)] } : plan
}
