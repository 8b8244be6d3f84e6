import { setTimeout as sleep } from 'node:timers/promises'
import { type GitHub, PER_PAGE, unlessMissing } from '../client.ts'
import { type Candidate, candidatesOfRun, type Source } from './candidates.ts'
import { BASELINE_EVENTS, type WorkflowRun } from './trust.ts'

const FIRST_POLL_MS = 2000
const LONGEST_POLL_MS = 30_000
const MOST_RUNS = 2

/** The latest runs at this commit that may store a baseline, or may have stored one. */
export async function baselineRunsAt({ api, repo }: GitHub, source: Source, commit: string): Promise<WorkflowRun[]> {
  const filter = { head_sha: commit, per_page: PER_PAGE }
  const listing = await unlessMissing(api.actions.listWorkflowRunsForRepo({ ...repo, ...filter }))
  return (listing?.data.workflow_runs ?? [])
    .filter((run) => run.head_sha === commit && run.head_branch === source.branch)
    .filter((run) => BASELINE_EVENTS.includes(run.event) && source.trust.trustsWorkflowOf(run))
    .toSorted((a, b) => b.id - a.id)
    .slice(0, MOST_RUNS)
}

/** Waits until the run has stored a baseline or has ended. Undefined if the time is up first. */
export async function awaitBaseline(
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
