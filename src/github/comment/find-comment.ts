import { type GitHub, isForbidden, PER_PAGE, statusOf } from '../client.ts'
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
    const hasBots = marked.some(({ user }) => user?.type === 'Bot')
    const login = (await personsLogin(github)) ?? (hasBots ? await appsLogin(github) : undefined)
    own = marked.find(({ user }) => login !== undefined && user?.login === login)
  }
  return own && { id: own.id, url: own.html_url, stamp: stampOf(thread.gate, own.body ?? '') }
}

function personsLogin({ api }: GitHub): Promise<string | undefined> {
  return api.users.getAuthenticated().then(({ data }) => data.login, unlessRefused)
}

/** REST does not tell an app who it is. */
function appsLogin({ api }: GitHub): Promise<string | undefined> {
  return api
    .graphql<{ viewer: { login: string } }>('query { viewer { login } }')
    .then(({ viewer }) => viewer.login, unlessRefused)
}

/** A passing fault is thrown, since taking it for a refusal would post a second comment. */
function unlessRefused(error: unknown): undefined {
  if (isForbidden(error) || statusOf(error) === 401 || statusOf(error) === 404) return undefined
  throw error
}
