import { type GitHub, PER_PAGE, unlessMissing } from './client.ts'

// These ask how a pull request is now. An event's payload is as it was when the run began, in a re-run too.

export async function labelsOf({ api, repo }: GitHub, number: number): Promise<string[]> {
  const { data } = await api.pulls.get({ ...repo, pull_number: number })
  return data.labels.map((label) => label.name)
}

/** The id of the event by which a label was last added. It tells a label that was added again from one that stayed. */
export async function labelEvent({ api, repo }: GitHub, number: number, label: string): Promise<number | undefined> {
  const events = await api.paginate(api.issues.listEvents, { ...repo, issue_number: number, per_page: PER_PAGE })
  return events.findLast((one) => one.event === 'labeled' && 'label' in one && one.label.name === label)?.id
}

/** Undefined if GitHub does not know the pull request. */
export async function headOf({ api, repo }: GitHub, number: number): Promise<string | undefined> {
  return (await unlessMissing(api.pulls.get({ ...repo, pull_number: number })))?.data.head.sha
}

export interface Head {
  owner?: string
  branch?: string
  repositoryId: number
  commit: string
}

/** The numbers of the open pull requests whose head is exactly this. A fork's run does not name its own. */
export async function pullRequestsAt({ api, repo }: GitHub, head: Head): Promise<number[]> {
  const label = head.owner && head.branch ? `${head.owner}:${head.branch}` : undefined
  const { data } = await api.pulls.list({ ...repo, state: 'open', head: label, per_page: PER_PAGE })
  return data
    .filter((pull) => pull.head.sha === head.commit && pull.head.repo?.id === head.repositoryId)
    .map((pull) => pull.number)
}
