import fs from 'node:fs'
import path from 'node:path'
import type { Notice } from '../../domain/notice.ts'
import type { Changes, Selection } from '../../domain/selection.ts'
import type { Suite } from '../../domain/suite.ts'
import { changedPaths } from '../../github/changed-paths.ts'
import { mergeBaseOf, parentsByApi } from '../../github/commits.ts'
import { headCommit, mergeBaseIn, parentsOf } from '../../processes/git.ts'
import { select } from '../../suite/select.ts'
import type { Step } from '../step.ts'
import type { Proposal } from '../trigger.ts'
import { notStored, obstacleToStoring, OTHER_CHECKOUT, testedCommit } from './checkout.ts'
import { baselineFromFile } from './load-baseline.ts'
import { type Lookup, lookUpBaseline } from './look-up-baseline.ts'
import type { Plan, Planned } from './plan.ts'

type Draft = Omit<Plan, 'format' | 'artifact' | 'reasons'>

/** Settles the kind of job, the changes that select its cases, and its baseline. */
export function makePlan(step: Step, suite: Suite): Promise<Planned> {
  const { proposal } = step.trigger
  return proposal && step.inputs.mode !== 'baseline' ? planProposal(step, suite, proposal) : planCommit(step)
}

async function planProposal(step: Step, suite: Suite, proposal: Proposal): Promise<Planned> {
  const { baseCommit, changes, warnings } = await proposedChanges(step, proposal)
  const draft: Draft = { job: 'check', stores: false, changes, tier: 'pr', base_commit: baseCommit, warnings }
  const wanted = { job: 'check', commit: baseCommit, branch: proposal.baseBranch } as const
  const selection = select(suite, { changes, tier: 'pr' })
  if (selection.cases.length > 0) return complete(draft, await lookUpBaseline(step, { ...wanted, waits: true }))
  // With no rate to compare, a fault of GitHub's or a slow baseline job should not hold the pull request up.
  const lookup = mayEditSuite(suite, changes, selection) && (await lookUpBaseline(step, { ...wanted, waits: false }))
  return complete(draft, { ...lookup, warnings: [], reasons: [] })
}

async function planCommit(step: Step): Promise<Planned> {
  const { inputs, trigger } = step
  const obstacle = inputs.mode === 'check' ? undefined : await obstacleToStoring(step)
  const mayStore = inputs.mode !== 'check' && !obstacle
  const job = inputs.mode === 'baseline' || mayStore ? 'baseline' : 'check'
  const warnings = obstacle && !inputs.baselineFile ? [notStored(obstacle)] : []
  // What is checked out is not a branch's tip, so no stored artifact is a pool to build on.
  if (job === 'baseline' && obstacle) {
    const baseline = inputs.baselineFile ? baselineFromFile(step, inputs.baselineFile, job) : undefined
    const draft: Draft = { job, stores: false, tier: 'scheduled', commit: await headCommit(step.host.cwd), warnings }
    return complete(draft, { baseline, warnings: [], reasons: [] })
  }

  const lookup = await lookUpBaseline(step, { job, commit: trigger.commit, branch: trigger.branch, waits: false })
  const from = lookup.artifact?.commit ?? lookup.baseline?.commit
  const since = from ?? (job === 'check' ? trigger.before : undefined)
  const changes = trigger.event === 'push' && !obstacle && since ? await pushedChanges(step, since) : undefined
  // A pool that was begun afresh because the old one is out of reach would lose the anchor and the trend.
  const planned = lookup.reasons.length > 0 ? 'check' : job
  const stores = planned === 'baseline' && !inputs.baselineFile
  const tier = planned === 'check' && changes ? 'pr' : 'scheduled'
  return complete({ job: planned, stores, changes, tier, base_commit: from, warnings }, lookup)
}

function pushedChanges({ github, trigger, host }: Step, since: string): Promise<Changes> {
  return changedPaths(github, { from: since, to: trigger.commit }, host.cwd)
}

function complete(draft: Draft, { baseline, artifact, warnings, reasons }: Lookup): Planned {
  return { plan: { format: 1, ...draft, artifact, warnings: [...draft.warnings, ...warnings], reasons }, baseline }
}

const SUITE_RULES = new Set(['suite_file', 'case_file', 'named_file'])
const DATA_FILE = /\.(ya?ml|jsonl?|ndjson|[ct]sv)$/i

/**
 * Whether a change that selects no case may still have weakened the suite, which only the baseline can tell.
 * A case file that was deleted is no longer known for one.
 */
function mayEditSuite(suite: Suite, changes: Changes, { reasons }: Selection): boolean {
  if (reasons.some(({ rule }) => SUITE_RULES.has(rule))) return true
  const paths = 'paths' in changes ? changes.paths : []
  return paths.some((file) => DATA_FILE.test(file) && !fs.existsSync(path.join(suite.root, file)))
}

interface ProposedChanges {
  /** The commit that the checkout differs from by `changes` alone. */
  baseCommit: string
  changes: Changes
  warnings: Notice[]
}

async function proposedChanges(step: Step, proposal: Proposal): Promise<ProposedChanges> {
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
