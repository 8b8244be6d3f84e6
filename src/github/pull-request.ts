import { type GitHub, PER_PAGE } from './client.ts'

/** As it is now. An event's payload is as it was when the run began, in a re-run too. */
export async function readPullRequest(
  { api, repo }: GitHub,
  number: number,
): Promise<{ headCommit: string; labels: string[] }> {
  const { data } = await api.pulls.get({ ...repo, pull_number: number })
  return { headCommit: data.head.sha, labels: data.labels.map((label) => label.name) }
}

export interface Head {
  owner: string
  branch: string
  repositoryId: number
  commit: string
}

/** The numbers of the open pull requests whose head is exactly this. A fork's run does not name its own. */
export async function pullRequestsAt({ api, repo }: GitHub, head: Head): Promise<number[]> {
  const filter = { state: 'open', head: `${head.owner}:${head.branch}`, per_page: PER_PAGE } as const
  const { data } = await api.pulls.list({ ...repo, ...filter })
  return data
    .filter((pull) => pull.head.sha === head.commit && pull.head.repo?.id === head.repositoryId)
    .map((pull) => pull.number)
}
