import type { Changes } from '../domain/selection.ts'
import { code } from '../domain/text.ts'
import { changesBetween, hasCommit } from '../processes/git.ts'
import { faultOf, type GitHub, PER_PAGE } from './client.ts'
import { headOf } from './pull-request.ts'

// GitHub cuts its lists at these lengths, and does not say when it has.
const MOST_COMPARED_FILES = 300
const MOST_PULL_FILES = 3000

export interface Range {
  from: string
  to: string
  /** The pull request that has these same changes while its head is `headCommit`. */
  pull?: { number: number; headCommit: string }
}

/** The paths that differ between two commits, from the first source that has all of them. */
export async function changedPaths(github: GitHub, range: Range, dir: string): Promise<Changes> {
  const { from, to, pull } = range
  if (from === to && !pull) return { paths: [] }
  const fromGit = (): Promise<Changes> => changesBetween(from, to, dir)
  const fromApi = (): Promise<Changes> => compared(github, range)
  // A shallow clone would have to fetch, which takes longer than a request and needs credentials.
  const diffs = (await hasCommit(from, dir)) ? [fromGit, fromApi] : [fromApi, fromGit]
  // A pull request whose base is its own commit was not diffed against anything. Only its own list can tell.
  const sources = from === to ? [] : diffs
  if (pull) sources.push(() => pullFiles(github, pull))

  const reasons: string[] = []
  for (const source of sources) {
    const changes = await source().catch((error: unknown): Changes => {
      github.host.signal.throwIfAborted()
      return { unknown: `GitHub could not list the changes: ${code(faultOf(error))}` }
    })
    if ('paths' in changes) return changes
    reasons.push(changes.unknown)
  }
  return { unknown: reasons[0] ?? '' }
}

async function compared({ api, repo }: GitHub, { from, to, pull }: Range): Promise<Changes> {
  const { data } = await api.repos.compareCommitsWithBasehead({ ...repo, basehead: `${from}...${to}`, per_page: 1 })
  // The API compares from the merge base, which hides what a rewritten history took away.
  if (data.status !== 'ahead' && data.status !== 'identical') return { unknown: 'the history was rewritten' }
  if (!data.files || data.files.length >= MOST_COMPARED_FILES) {
    return { unknown: `GitHub lists at most ${MOST_COMPARED_FILES} changed files` }
  }
  // An empty list passes a pull request with no run, so it takes a second source.
  if (pull && data.files.length === 0) return { unknown: 'GitHub lists no changed file' }
  return { paths: pathsOf(data.files) }
}

async function pullFiles(github: GitHub, pull: NonNullable<Range['pull']>): Promise<Changes> {
  const { api, repo } = github
  const files = await api.paginate(api.pulls.listFiles, { ...repo, pull_number: pull.number, per_page: PER_PAGE })
  if (files.length >= MOST_PULL_FILES) return { unknown: `GitHub lists at most ${MOST_PULL_FILES} changed files` }
  const headCommit = (await headOf(github, pull.number)) ?? pull.headCommit
  return headCommit === pull.headCommit ? { paths: pathsOf(files) } : { unknown: 'the pull request has moved on' }
}

function pathsOf(files: { filename: string; previous_filename?: string }[]): string[] {
  return [...new Set(files.flatMap((file) => [file.filename, file.previous_filename ?? file.filename]))]
}
