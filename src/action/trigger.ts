import { context } from '@actions/github'
import * as z from 'zod'
import type { Host } from '../domain/host.ts'
import { UsageError } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { type OwnRun, workflowPathIn } from '../github/baseline/trust.ts'

const DEPENDABOT = 'dependabot[bot]'

// Only what a job cannot do without is required: events that are written by hand, as for `act`, hold little else.
const sha = z.string().regex(/^\w[\w.-]*$/)
const text = z.string().optional()
// A fork's repository is null once it has been deleted.
const repository = z.object({ id: z.int().optional(), full_name: text }).nullish()

const payloadSchema = z.object({
  repository: z.object({ id: z.int().optional(), default_branch: text }).optional(),
  number: z.int().optional(),
  before: text,
  deleted: z.boolean().optional(),
  pull_request: z
    .object({
      number: z.int().optional(),
      head: z.object({ sha: sha.optional(), ref: text, repo: repository }).optional(),
      base: z.object({ sha, ref: text, repo: repository }),
    })
    .optional(),
  merge_group: z.object({ base_sha: sha, base_ref: text, head_ref: text }).optional(),
  workflow_run: z
    .object({
      id: z.int(),
      event: z.string(),
      run_attempt: z.int().default(1),
      head_sha: sha,
      head_branch: text.nullable(),
      head_repository: z.object({ id: z.int(), owner: z.object({ login: text }).optional() }).nullish(),
    })
    .optional(),
})
type Payload = z.infer<typeof payloadSchema>
export type EndedRun = NonNullable<Payload['workflow_run']>

/** A pull request, or its entry in a merge queue. */
export interface Proposal {
  kind: 'pull_request' | 'merge_group'
  pullNumber?: number
  headCommit: string
  headBranch?: string
  headRepositoryId?: number
  /** As the event has it. For a pull request, it can be older than the commit that is tested against. */
  baseCommit: string
  baseBranch?: string
}

/** What started this workflow run. */
export interface Trigger {
  event: string
  repo: { owner: string; repo: string }
  apiUrl: string
  serverUrl: string
  runId: number
  runAttempt: number
  ownRun: OwnRun
  commit: string
  /** Undefined for a tag or a proposal. */
  branch?: string
  defaultBranch?: string
  /** The branch's tip before a push. */
  before?: string
  proposal?: Proposal
  /** Forks and Dependabot get none of the repository's secrets, and as a rule a token that only reads. */
  restricted: boolean
  isDependabot: boolean
  /** Under `workflow_run`: the run that has ended. */
  endedRun?: EndedRun
}

export function readTrigger(env: Host['env']): Trigger {
  // A deployment's event has a `workflow_run` too, which is null or of another shape.
  const endedRun: unknown = context.eventName === 'workflow_run' ? context.payload.workflow_run : undefined
  const parsed = payloadSchema.safeParse({ ...context.payload, workflow_run: endedRun })
  if (!parsed.success || !context.eventName || !context.sha) {
    const missing = parsed.error?.issues[0]?.path.join('.')
    throw new UsageError({
      message: missing ? `The event lacks a sound ${code(missing)}.` : 'This is not a GitHub workflow run.',
      remedy: `Outside GitHub Actions, use the command ${code('passband run')}.`,
    })
  }
  const payload = parsed.data
  const { repo, serverUrl } = context
  const runId = context.runId || 0
  const proposal = proposalOf(payload, env)
  return {
    event: context.eventName,
    repo,
    apiUrl: context.apiUrl,
    serverUrl,
    runId,
    runAttempt: context.runAttempt || 1,
    ownRun: {
      id: runId,
      repositoryId: payload.repository?.id,
      workflowPath: workflowPathIn(env.GITHUB_WORKFLOW_REF),
      workflowName: context.workflow || undefined,
    },
    commit: context.sha,
    branch: proposal || payload.deleted ? undefined : branchOf(context.ref),
    defaultBranch: payload.repository?.default_branch,
    before: payload.before && !/^0+$/.test(payload.before) ? payload.before : undefined,
    proposal,
    restricted: context.actor === DEPENDABOT || isFromFork(payload),
    isDependabot: context.actor === DEPENDABOT,
    endedRun: payload.workflow_run,
  }
}

export function runUrl({ serverUrl, repo }: Trigger, runId: number): string {
  return `${serverUrl}/${repo.owner}/${repo.repo}/actions/runs/${runId}`
}

function isFromFork({ pull_request: pull, repository: home }: Payload): boolean {
  const head = pull?.head?.repo
  if (!head) return head === null
  const homeId = pull.base.repo?.id ?? home?.id
  if (head.id !== undefined && homeId !== undefined) return head.id !== homeId
  const { owner, repo } = context.repo
  return head.full_name !== undefined && head.full_name !== `${owner}/${repo}`
}

function proposalOf(payload: Payload, env: Host['env']): Proposal | undefined {
  const { pull_request: pull, merge_group: group } = payload
  if (pull) {
    return {
      kind: 'pull_request',
      pullNumber: pull.number ?? payload.number,
      headCommit: pull.head?.sha ?? context.sha,
      headBranch: pull.head?.ref,
      headRepositoryId: pull.head?.repo?.id,
      baseCommit: pull.base.sha,
      baseBranch: pull.base.ref ?? (env.GITHUB_BASE_REF || undefined),
    }
  }
  if (!group) return undefined
  // The queue's branch is gh-readonly-queue/BASE/pr-NUMBER-SHA. Nothing else names the pull request.
  const number = /\/pr-(\d+)-[0-9a-f]+$/.exec(group.head_ref ?? context.ref)?.[1]
  return {
    kind: 'merge_group',
    pullNumber: number === undefined ? undefined : Number(number),
    headCommit: context.sha,
    baseCommit: group.base_sha,
    baseBranch: branchOf(group.base_ref) ?? group.base_ref,
  }
}

function branchOf(ref: string | undefined): string | undefined {
  return /^refs\/heads\/(.+)$/.exec(ref ?? '')?.[1]
}
