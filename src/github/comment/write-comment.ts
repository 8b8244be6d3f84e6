import { retrying, TryAgain } from '../../domain/retrying.ts'
import { type GitHub, statusOf, unlessMissing } from '../client.ts'
import { ATTEMPTS, backoffMs } from '../patient-fetch.ts'
import { findComment, type OwnComment, type Thread } from './find-comment.ts'

/** Updates the gate's comment, or posts it if there is none. Returns its address. */
export async function writeComment(
  github: GitHub,
  thread: Thread,
  body: string,
  existing: OwnComment | undefined,
): Promise<string> {
  const { api, repo } = github
  // It may have been deleted since it was found.
  const updated =
    existing && (await unlessMissing(api.issues.updateComment({ ...repo, comment_id: existing.id, body })))
  return updated ? existing.url : create(github, thread, body)
}

function create(github: GitHub, thread: Thread, body: string): Promise<string> {
  const { api, repo, host } = github
  return retrying(async (attempt) => {
    // GitHub may have stored the comment before it failed.
    const posted = attempt > 1 && (await findComment(github, thread))
    if (posted) return posted.url
    try {
      return (await api.issues.createComment({ ...repo, issue_number: thread.pullNumber, body })).data.html_url
    } catch (error) {
      throw (statusOf(error) ?? 0) >= 500 && attempt < ATTEMPTS ? new TryAgain(backoffMs(attempt)) : error
    }
  }, host.signal)
}
