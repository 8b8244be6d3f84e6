import type { GitHub } from './client.ts'

export async function parentsByApi({ api, repo }: GitHub, commit: string): Promise<string[]> {
  const { data } = await api.git.getCommit({ ...repo, commit_sha: commit })
  return data.parents.map(({ sha }) => sha)
}

export async function mergeBaseOf({ api, repo }: GitHub, base: string, head: string): Promise<string> {
  const { data } = await api.repos.compareCommitsWithBasehead({ ...repo, basehead: `${base}...${head}`, per_page: 1 })
  return data.merge_base_commit.sha
}
