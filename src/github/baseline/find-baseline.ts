import { setTimeout as sleep } from 'node:timers/promises'
import { baselineName } from '../artifact-names.ts'
import { type GitHub, PER_PAGE, unlessMissing } from '../client.ts'
import { UnusableArtifact } from '../download-files.ts'
import { type Candidate, candidatesOfRun, listCandidates, type Listing, type Source } from './candidates.ts'
import { BASELINE_EVENTS, type OwnRun, trustOf, type WorkflowRun } from './trust.ts'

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

const FIRST_POLL_MS = 2000
const LONGEST_POLL_MS = 30_000
const MOST_RUNS = 2

/** The latest runs at this commit that may store a baseline, or may have stored one. */
async function baselineRunsAt({ api, repo }: GitHub, source: Source, commit: string): Promise<WorkflowRun[]> {
  const filter = { head_sha: commit, per_page: PER_PAGE }
  const listing = await unlessMissing(api.actions.listWorkflowRunsForRepo({ ...repo, ...filter }))
  return (listing?.data.workflow_runs ?? [])
    .filter((run) => run.head_sha === commit && run.head_branch === source.branch)
    .filter((run) => BASELINE_EVENTS.includes(run.event) && source.trust.trustsWorkflowOf(run))
    .toSorted((a, b) => b.id - a.id)
    .slice(0, MOST_RUNS)
}

/** Waits until the run has stored a baseline or has ended. Undefined if the time is up first. */
async function awaitBaseline(
  github: GitHub,
  source: Source,
  runId: number,
  waitMs: number,
): Promise<Candidate[] | undefined> {
  const { api, repo, host } = github
  let leftMs = waitMs
  for (let pollMs = FIRST_POLL_MS; leftMs > 0; pollMs = Math.min(2 * pollMs, LONGEST_POLL_MS)) {
    await sleep(Math.min(pollMs, leftMs), undefined, { signal: host.signal })
    leftMs -= pollMs
    // In this order, a run that stores and ends between the two requests is not taken for one that stored nothing.
    const run = await unlessMissing(api.actions.getWorkflowRun({ ...repo, run_id: runId }))
    const stored = await candidatesOfRun(github, source, runId)
    if (stored.length > 0 || !run || run.data.status === 'completed') return stored
  }
  return undefined
}

/** Past the nearest hundred commits, each candidate costs a request or two. */
const MOST_COMPARED = 3

/**
 * The candidates that were made at an ancestor of the commit, nearest first. History decides, not the time of the
 * upload: so a slow or repeated job of an old commit never displaces a newer commit's baseline.
 */
async function* atAncestors(github: GitHub, commit: string, candidates: Candidate[]): AsyncIterable<Candidate> {
  const undecided = new Set(candidates.map((candidate) => candidate.commit))
  const madeAt = (commits: string[]): Candidate[] =>
    commits.flatMap((sha) => (undecided.delete(sha) ? candidates.filter((other) => other.commit === sha) : []))
  if (undecided.size === 0) return
  const history = await nearestCommits(github, commit)
  yield* madeAt(history ?? [])
  if (history && history.length < PER_PAGE) return

  const searched = new Set(history)
  for (const sha of [...undecided].slice(0, MOST_COMPARED)) {
    const common = await commonAncestor(github, sha, commit)
    if (common === undefined || searched.has(common)) continue
    searched.add(common)
    yield* madeAt([common])
    // A long-lived branch inherits a baseline from where it forked, however many its parent has stored since.
    yield* madeAt((await nearestCommits(github, common)) ?? [])
  }
}

async function nearestCommits({ api, repo }: GitHub, commit: string): Promise<string[] | undefined> {
  const listing = await unlessMissing(api.repos.listCommits({ ...repo, sha: commit, per_page: PER_PAGE }))
  return listing?.data.map(({ sha }) => sha)
}

/** After a force push a commit may be gone, or share no history. */
async function commonAncestor({ api, repo }: GitHub, older: string, newer: string): Promise<string | undefined> {
  const basehead = `${older}...${newer}`
  const comparison = await unlessMissing(api.repos.compareCommitsWithBasehead({ ...repo, basehead, per_page: 1 }))
  if (!comparison) return undefined
  const { status, merge_base_commit: mergeBase } = comparison.data
  return status === 'ahead' || status === 'identical' ? older : (mergeBase as typeof mergeBase | undefined)?.sha
}
