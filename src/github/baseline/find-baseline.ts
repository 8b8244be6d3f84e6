import { baselineName } from '../artifact-names.ts'
import { type GitHub, unlessMissing } from '../client.ts'
import { UnusableArtifact } from '../download-files.ts'
import { atAncestors } from './ancestry.ts'
import { awaitBaseline, baselineRunsAt } from './await-runs.ts'
import { type Candidate, candidatesOfRun, listCandidates, type Listing, type Source } from './candidates.ts'
import { BASELINE_EVENTS, type OwnRun, trustOf } from './trust.ts'

/** Each try costs one request or two. */
const MOST_TRIED = 4

export interface BaselineQuery<Loaded> {
  gate: string
  /** The baseline must be of this commit, or of an ancestor. */
  commit: string
  /** In order of preference. */
  branches: string[]
  /** What this run's earlier attempts stored does not count. Outside a workflow, only `workflowFiles` are trusted. */
  ownRun?: OwnRun
  workflowFiles: string[]
  /** How long to wait for a baseline job that is at work on `commit`. Undefined in a baseline job. */
  waitMs?: number
  /** Throws `UnusableArtifact` to have the next one tried. */
  load(candidate: Candidate): Promise<Loaded>
}

export interface BaselineSearch<Loaded> {
  found?: { artifact: Candidate; branch: string; loaded: Loaded }
  damaged: { commit: string; problem: string }[]
  sawExpired: boolean
  /** An artifact was passed over because another workflow made it. */
  otherWorkflow?: string
  /** The baseline job of `commit` had not finished in time. */
  stillRunning: boolean
  /** False if the search stopped at one of its bounds, so that a baseline may exist although none was found. */
  exhaustive: boolean
}

/** Finds the nearest baseline that can be trusted. Rejects if GitHub does not answer. */
export async function findBaseline<Loaded>(
  github: GitHub,
  query: BaselineQuery<Loaded>,
): Promise<BaselineSearch<Loaded>> {
  const search: BaselineSearch<Loaded> = { damaged: [], sawExpired: false, stillRunning: false, exhaustive: true }
  const trust = await trustOf(github, query.ownRun, query.workflowFiles)
  for (const branch of new Set(query.branches)) {
    await searchBranch(github, { name: baselineName(query.gate, branch), branch, trust }, query, search)
    if (search.found) break
  }
  return search
}

async function searchBranch<Loaded>(
  github: GitHub,
  source: Source,
  query: BaselineQuery<Loaded>,
  search: BaselineSearch<Loaded>,
): Promise<void> {
  const listing = await listCandidates(github, source, query.commit)
  search.exhaustive &&= listing.complete
  const tried = new Set<number>()
  for await (const artifact of nearestFirst(github, source, listing, query, search)) {
    if (artifact.runId === query.ownRun?.id || tried.has(artifact.id)) continue
    search.sawExpired ||= artifact.expired
    if (artifact.expired) continue
    if (tried.size === MOST_TRIED) {
      search.exhaustive = false
      return
    }
    tried.add(artifact.id)
    if (!(await isFromTrustedRun(github, source, artifact, search))) continue
    try {
      search.found = { artifact, branch: source.branch, loaded: await query.load(artifact) }
      return
    } catch (error) {
      if (!(error instanceof UnusableArtifact)) throw error
      if (error.expired) search.sawExpired = true
      else search.damaged.push({ commit: artifact.commit, problem: error.message })
    }
  }
}

/** Lazy, so that a baseline of the very commit costs no further request. */
async function* nearestFirst(
  github: GitHub,
  source: Source,
  { candidates, complete }: Listing,
  { commit, waitMs, ownRun }: BaselineQuery<unknown>,
  search: BaselineSearch<unknown>,
): AsyncIterable<Candidate> {
  yield* candidates.filter((candidate) => candidate.commit === commit)

  const runs = waitMs === undefined && complete ? [] : await baselineRunsAt(github, source, commit)
  for (const run of runs.filter(({ id }) => id !== ownRun?.id)) {
    // It may have stored since the listing was read, or lie beyond the pages that were read.
    const stored = await candidatesOfRun(github, source, run.id)
    yield* stored
    if (stored.length > 0 || run.status === 'completed' || waitMs === undefined || search.stillRunning) continue
    github.host.info(`Waiting up to ${waitMs / 1000} s for the baseline job at ${run.html_url}`)
    const awaited = await awaitBaseline(github, source, run.id, waitMs)
    search.stillRunning = awaited === undefined
    yield* awaited ?? []
  }

  const elsewhere = candidates.filter((candidate) => candidate.commit !== commit)
  yield* atAncestors(github, commit, elsewhere)
}

async function isFromTrustedRun(
  { api, repo }: GitHub,
  { trust }: Source,
  artifact: Candidate,
  search: BaselineSearch<unknown>,
): Promise<boolean> {
  const run = (await unlessMissing(api.actions.getWorkflowRun({ ...repo, run_id: artifact.runId })))?.data
  if (!run || !BASELINE_EVENTS.includes(run.event)) return false
  if (trust.trustsWorkflowOf(run)) return true
  search.otherWorkflow ??= run.path
  return false
}
