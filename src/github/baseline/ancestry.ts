import { type GitHub, PER_PAGE, statusOf } from '../client.ts'
import type { Candidate } from './candidates.ts'

/** Past the nearest hundred commits, each candidate costs a request. */
const MOST_COMPARED = 3

/**
 * The candidates that were made at an ancestor of the commit, nearest first. History decides, not the time of the
 * upload: so a slow or repeated job of an old commit never displaces a newer commit's baseline.
 */
export async function* atAncestors(github: GitHub, commit: string, candidates: Candidate[]): AsyncIterable<Candidate> {
  if (candidates.length === 0) return
  const { data: history } = await github.api.repos.listCommits({ ...github.repo, sha: commit, per_page: PER_PAGE })
  for (const { sha } of history) yield* candidates.filter((candidate) => candidate.commit === sha)
  if (history.length < PER_PAGE) return

  const near = new Set(history.map(({ sha }) => sha))
  const far = candidates.filter((candidate) => !near.has(candidate.commit))
  const commits = [...new Set(far.map((candidate) => candidate.commit))]
  for (const sha of commits.slice(0, MOST_COMPARED)) {
    if (await isAncestor(github, sha, commit)) yield* far.filter((candidate) => candidate.commit === sha)
  }
}

async function isAncestor({ api, repo }: GitHub, older: string, newer: string): Promise<boolean> {
  try {
    const basehead = `${older}...${newer}`
    const { data } = await api.repos.compareCommitsWithBasehead({ ...repo, basehead, per_page: 1 })
    return data.status === 'ahead' || data.status === 'identical'
  } catch (error) {
    // After a force push the commit may be gone, or share no history.
    if (statusOf(error) === 404) return false
    throw error
  }
}
