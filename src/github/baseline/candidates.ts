import type { RestEndpointMethodTypes } from '@octokit/rest'
import { type GitHub, PER_PAGE, unlessMissing } from '../client.ts'
import type { StoredArtifact } from '../download-files.ts'
import { oldestFirst } from '../oldest-first.ts'
import type { Trust } from './trust.ts'

type Artifact = RestEndpointMethodTypes['actions']['getArtifact']['response']['data']

/** An artifact from this repository's own branch. Its run and its commit are still to be checked. */
export interface Candidate extends StoredArtifact {
  runId: number
  commit: string
  expired: boolean
}

export interface Source {
  name: string
  branch: string
  trust: Trust
}

export interface Listing {
  candidates: Candidate[]
  /** False if GitHub may have more unexpired artifacts of this name than were read. */
  complete: boolean
}

/** Reads the newest artifacts of the name, which takes at most three requests. */
export async function listCandidates({ api, repo }: GitHub, source: Source, commit: string): Promise<Listing> {
  const read = async (page: number): Promise<{ total_count: number; artifacts: Artifact[] }> =>
    (await api.actions.listArtifactsForRepo({ ...repo, name: source.name, per_page: PER_PAGE, page })).data
  const { total_count: total, artifacts } = await read(1)
  const last = Math.ceil(total / PER_PAGE)
  // The order is not documented, so it is told from the first page.
  const [top, bottom] = [artifacts[0], artifacts.at(-1)]
  const isNewestFirst = top && bottom && oldestFirst(top, bottom) > 0
  const pages = (isNewestFirst ? [2, 3] : [last, last - 1]).filter((page) => page > 1 && page <= last)
  for (const page of pages) {
    if (candidatesAmong(artifacts, source).some((candidate) => candidate.commit === commit)) break
    artifacts.push(...(await read(page)).artifacts)
  }
  const candidates = candidatesAmong(artifacts, source)
  // A branch's baselines are all kept equally long, so those before an expired one have expired too.
  const hasMore = artifacts.length < total && !candidates.some(({ expired }) => expired)
  return { candidates, complete: !hasMore }
}

export async function candidatesOfRun({ api, repo }: GitHub, source: Source, runId: number): Promise<Candidate[]> {
  const listing = await unlessMissing(
    api.actions.listWorkflowRunArtifacts({ ...repo, run_id: runId, name: source.name }),
  )
  return candidatesAmong(listing?.data.artifacts ?? [], source)
}

/** The latest run's come first. A fork's run is stored here too, under any name, and its branch can be `main`. */
function candidatesAmong(artifacts: Artifact[], { name, branch, trust }: Source): Candidate[] {
  return artifacts
    .toSorted((a, b) => oldestFirst(b, a))
    .flatMap(({ workflow_run: run, ...artifact }): Candidate[] => {
      if (artifact.name !== name || run?.id === undefined || !run.head_sha || run.head_branch !== branch) return []
      const home = trust.repositoryId ?? run.repository_id
      if (home === undefined || run.repository_id !== home || run.head_repository_id !== home) return []
      const { id, size_in_bytes, digest, expired } = artifact
      return [{ id, size_in_bytes, digest, expired, runId: run.id, commit: run.head_sha }]
    })
    .toSorted((a, b) => b.runId - a.runId)
}
