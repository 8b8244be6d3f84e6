import type { RestEndpointMethodTypes } from '@octokit/rest'
import { UsageError } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import { type GitHub, statusOf } from '../client.ts'

export type WorkflowRun = RestEndpointMethodTypes['actions']['getWorkflowRun']['response']['data']

/** Only these run what is on a branch and nothing else. `workflow_run`, for one, may handle a fork's content. */
export const BASELINE_EVENTS = ['push', 'schedule', 'workflow_dispatch']

/** Whose baselines count. It is judged from what the API says, never from an artifact's content. */
export interface Trust {
  repositoryId: number
  workflowIds: number[]
}

/** Trusts the workflow of the current run, and those that the user names by file. */
export async function trustOf(github: GitHub, runId: number, workflowFiles: string[]): Promise<Trust> {
  const { data: run } = await github.api.actions.getWorkflowRun({ ...github.repo, run_id: runId })
  const others = await Promise.all(workflowFiles.map((file) => workflowId(github, file)))
  return { repositoryId: run.repository.id, workflowIds: [run.workflow_id, ...others] }
}

export function isTrustedRun(run: WorkflowRun, trust: Trust, branch: string): boolean {
  return (
    BASELINE_EVENTS.includes(run.event) &&
    trust.workflowIds.includes(run.workflow_id) &&
    run.head_branch === branch &&
    run.head_repository?.id === trust.repositoryId
  )
}

async function workflowId({ api, repo }: GitHub, file: string): Promise<number> {
  try {
    return (await api.actions.getWorkflow({ ...repo, workflow_id: file })).data.id
  } catch (error) {
    if (statusOf(error) !== 404) throw error
    throw new UsageError({
      message: `The input ${code('baseline-workflow')} names ${code(file)}, and this repository has no such workflow.`,
      remedy: `Give the name of a file in ${code('.github/workflows')}, such as ${code('nightly.yml')}.`,
    })
  }
}
