import { type GitHub, isForbidden, PER_PAGE } from '../client.ts'
import { markerOf, type Stamp, stampOf } from './stamp.ts'

const WORKFLOW_BOT = 'github-actions[bot]'

/** Where one gate's comment lives. */
export interface Thread {
  gate: string
  pullNumber: number
}

export interface OwnComment {
  id: number
  url: string
  stamp?: Stamp
}

/** Anyone can paste the marker, so the author must match too. With `since`, only comments changed after it count. */
export async function findComment(github: GitHub, thread: Thread, since?: Date): Promise<OwnComment | undefined> {
  const { api, repo } = github
  const filter = {
    issue_number: thread.pullNumber,
    per_page: PER_PAGE,
    since: since?.toISOString().replace(/\.\d+Z$/, 'Z'),
  }
  const comments = await api.paginate(api.issues.listComments, { ...repo, ...filter })
  const marked = comments.filter(({ body }) => body?.startsWith(markerOf(thread.gate)))
  if (marked.length === 0) return undefined

  let own = marked.find(({ user }) => user?.login === WORKFLOW_BOT)
  if (!own) {
    const login = await ownLogin(github)
    own = marked.find(({ user }) => (login === undefined ? user?.type === 'Bot' : user?.login === login))
  }
  return own && { id: own.id, url: own.html_url, stamp: stampOf(thread.gate, own.body ?? '') }
}

/** Undefined for an app's token, which may not ask. */
async function ownLogin({ api }: GitHub): Promise<string | undefined> {
  try {
    return (await api.users.getAuthenticated()).data.login
  } catch (error) {
    if (isForbidden(error)) return undefined
    throw error
  }
}
