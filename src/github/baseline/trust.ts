import type { RestEndpointMethodTypes } from '@octokit/rest'
import { UsageError } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import { type GitHub, unlessMissing } from '../client.ts'

export type WorkflowRun = RestEndpointMethodTypes['actions']['getWorkflowRun']['response']['data']

/** Only these run what is on a branch and nothing else. `workflow_run`, for one, may handle a fork's content. */
export const BASELINE_EVENTS = ['push', 'schedule', 'workflow_dispatch']

/** The current run, as the runner describes it. */
export interface OwnRun {
  id: number
  repositoryId?: number
  /** Such as `.github/workflows/passband.yml`. */
  workflowPath?: string
  workflowName?: string
}

/** Whose baselines count. It is judged from what the API says, never from an artifact's content. */
export interface Trust {
  /** If it is unknown, the repository that holds an artifact stands in: the API lists no other's. */
  repositoryId?: number
  /** Throws if there is no telling. */
  trustsWorkflowOf(run: WorkflowRun): boolean
}

/** Trusts the workflow of the current run, and those that the user names by file. */
export async function trustOf(github: GitHub, own: OwnRun | undefined, workflowFiles: string[]): Promise<Trust> {
  const listed =
    own && (await unlessMissing(github.api.actions.getWorkflowRun({ ...github.repo, run_id: own.id })))?.data
  const others = await Promise.all(workflowFiles.map((file) => workflowId(github, file)))
  const isOwn = (run: WorkflowRun): boolean =>
    listed ? run.workflow_id === listed.workflow_id : own !== undefined && isNamedAs(own, run)
  return {
    repositoryId: own?.repositoryId ?? listed?.repository.id,
    trustsWorkflowOf: (run) => others.includes(run.workflow_id) || isOwn(run),
  }
}

/** For a run that the API does not know, as under `act`. The API may wrap a path in a repository and a ref. */
function isNamedAs({ workflowPath, workflowName }: OwnRun, run: WorkflowRun): boolean {
  if (workflowPath !== undefined) return workflowPathIn(run.path) === workflowPath
  if (workflowName !== undefined) return run.name === workflowName
  throw new Error('GitHub does not know this run, so there is no telling whether its workflow made the baseline')
}

export function workflowPathIn(reference: string | undefined): string | undefined {
  return /\.github\/workflows\/[^@]+/.exec(reference ?? '')?.[0]
}

async function workflowId({ api, repo }: GitHub, file: string): Promise<number> {
  const workflow = await unlessMissing(api.actions.getWorkflow({ ...repo, workflow_id: file }))
  if (workflow) return workflow.data.id
  throw new UsageError({
    message: `The input ${code('baseline-workflow')} names ${code(file)}, and this repository has no such workflow.`,
    remedy: `Give the name of a file in ${code('.github/workflows')}, such as ${code('nightly.yml')}.`,
  })
}
