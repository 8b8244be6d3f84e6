import { context } from '@actions/github'
import * as z from 'zod'
import { UsageError } from '../domain/problem.ts'
import { code } from '../domain/text.ts'

const sha = z.string().regex(/^[0-9a-f]{40,64}$/)
// A fork's repository is null once it has been deleted.
const side = z.object({ sha, ref: z.string(), repo: z.object({ id: z.int() }).nullable() })

const payloadSchema = z.object({
  repository: z.object({ default_branch: z.string().optional() }).optional(),
  before: z.string().optional(),
  deleted: z.boolean().optional(),
  pull_request: z.object({ number: z.int(), head: side, base: side }).optional(),
  merge_group: z.object({ base_sha: sha, base_ref: z.string(), head_ref: z.string() }).optional(),
  workflow_run: z
    .object({
      id: z.int(),
      event: z.string(),
      run_attempt: z.int(),
      html_url: z.string(),
      head_sha: sha,
      head_branch: z.string().nullable(),
      head_repository: z.object({ id: z.int(), owner: z.object({ login: z.string() }) }).nullable(),
    })
    .optional(),
})
type Payload = z.infer<typeof payloadSchema>

/** A pull request, or its entry in a merge queue. */
export interface Proposal {
  kind: 'pull_request' | 'merge_group'
  pullNumber?: number
  headCommit: string
  headBranch?: string
  /** As the event has it. For a pull request, it can be older than the commit that is tested against. */
  baseCommit: string
  baseBranch: string
}

/** What started this workflow run. */
export interface Trigger {
  event: string
  repo: { owner: string; repo: string }
  apiUrl: string
  serverUrl: string
  runId: number
  runAttempt: number
  runUrl: string
  commit: string
  /** Undefined for a tag or a proposal. */
  branch?: string
  defaultBranch?: string
  /** The branch's tip before a push. */
  before?: string
  proposal?: Proposal
  /** Forks and Dependabot get none of the repository's secrets, and as a rule a token that only reads. */
  restricted: boolean
  /** Under `workflow_run`: the run that has ended. */
  endedRun?: Payload['workflow_run']
}

export function readTrigger(): Trigger {
  const parsed = payloadSchema.safeParse(context.payload)
  if (!parsed.success || !context.eventName || !context.sha || !context.runId) {
    const missing = parsed.error?.issues[0]?.path.join('.')
    throw new UsageError({
      message: missing ? `The event lacks a sound ${code(missing)}.` : 'This is not a GitHub workflow run.',
      remedy: `Outside GitHub Actions, use the command ${code('passband run')}.`,
    })
  }
  const payload = parsed.data
  const { repo, serverUrl, runId } = context
  const pull = payload.pull_request
  const proposal = proposalOf(payload)
  return {
    event: context.eventName,
    repo,
    apiUrl: context.apiUrl,
    serverUrl,
    runId,
    runAttempt: context.runAttempt || 1,
    runUrl: `${serverUrl}/${repo.owner}/${repo.repo}/actions/runs/${runId}`,
    commit: context.sha,
    branch: proposal || payload.deleted ? undefined : branchOf(context.ref),
    defaultBranch: payload.repository?.default_branch,
    before: payload.before && !/^0+$/.test(payload.before) ? payload.before : undefined,
    proposal,
    restricted:
      context.actor === 'dependabot[bot]' || (pull !== undefined && pull.head.repo?.id !== pull.base.repo?.id),
    endedRun: payload.workflow_run,
  }
}

function proposalOf({ pull_request: pull, merge_group: group }: Payload): Proposal | undefined {
  if (pull) {
    return {
      kind: 'pull_request',
      pullNumber: pull.number,
      headCommit: pull.head.sha,
      headBranch: pull.head.ref,
      baseCommit: pull.base.sha,
      baseBranch: pull.base.ref,
    }
  }
  if (!group) return undefined
  // The queue's branch is gh-readonly-queue/BASE/pr-NUMBER-SHA. Nothing else names the pull request.
  const number = /\/pr-(\d+)-[0-9a-f]+$/.exec(group.head_ref)?.[1]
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
