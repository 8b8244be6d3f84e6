import { type GitHub, PER_PAGE, unlessMissing } from '../client.ts'
import type { Candidate } from './candidates.ts'

/** Past the nearest hundred commits, each candidate costs a request or two. */
const MOST_COMPARED = 3

/**
 * The candidates that were made at an ancestor of the commit, nearest first. History decides, not the time of the
 * upload: so a slow or repeated job of an old commit never displaces a newer commit's baseline.
 */
export async function* atAncestors(github: GitHub, commit: string, candidates: Candidate[]): AsyncIterable<Candidate> {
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
