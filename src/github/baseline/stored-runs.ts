import path from 'node:path'
import { type GitHub, PER_PAGE, unlessMissing } from '../client.ts'
import { downloadFiles, type StoredArtifact, UnusableArtifact } from '../download-files.ts'
import { oldestFirst } from '../oldest-first.ts'
import { type OwnRun, trustOf } from './trust.ts'

const MAX_MIB = 500
const MOST_TRIED = 3

/** The store of runs of the workflow run that made a trusted baseline. */
export async function runsBeside(
  { api, repo }: GitHub,
  runId: number,
  name: string,
): Promise<StoredArtifact | undefined> {
  const listing = await unlessMissing(api.actions.listWorkflowRunArtifacts({ ...repo, run_id: runId, name }))
  return listing?.data.artifacts
    .filter((artifact) => artifact.name === name && !artifact.expired)
    .toSorted(oldestFirst)
    .at(-1)
}

/** The newest artifact that this workflow stored for this pull request's own branch. Any run can take the name. */
export async function earlierPushArtifact(
  github: GitHub,
  name: string,
  head: { branch?: string; repositoryId?: number },
  ownRun: OwnRun,
): Promise<StoredArtifact | undefined> {
  const { api, repo } = github
  const { data } = await api.actions.listArtifactsForRepo({ ...repo, name, per_page: PER_PAGE })
  const own = data.artifacts
    .filter(
      ({ workflow_run: run }) =>
        run?.id && run.head_branch === head.branch && run.head_repository_id === head.repositoryId,
    )
    .filter((artifact) => artifact.name === name && !artifact.expired)
    .toSorted((a, b) => oldestFirst(b, a))
  const trust = own.length > 0 ? await trustOf(github, ownRun, []) : undefined
  for (const artifact of own.slice(0, MOST_TRIED)) {
    const run = await unlessMissing(api.actions.getWorkflowRun({ ...repo, run_id: artifact.workflow_run!.id! }))
    if (run?.data.event === 'pull_request' && trust!.trustsWorkflowOf(run.data)) return artifact
  }
  return undefined
}

/** Returns the path of the store, unless it has expired meanwhile. */
export async function fetchRuns(
  github: GitHub,
  artifact: StoredArtifact,
  name: string,
  scratch: string,
): Promise<string | undefined> {
  const dir = path.join(scratch, `runs-${artifact.id}`)
  try {
    await downloadFiles(github, artifact, { names: [name], maxMib: MAX_MIB, dir })
    return path.join(dir, name)
  } catch (error) {
    if (error instanceof UnusableArtifact && error.expired) return undefined
    throw error
  }
}
