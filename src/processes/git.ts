import fs from 'node:fs'
import path from 'node:path'
import type { Remote } from '../domain/host.ts'
import { messageOf, UsageError } from '../domain/problem.ts'
import type { Changes } from '../domain/selection.ts'
import { clip, code } from '../domain/text.ts'
import { askGit, git } from './git-command.ts'

// Without --no-renames git hides a renamed file's old name, and without -z it escapes names that are not ASCII.
const DIFF_NAMES = ['diff', '--name-only', '--no-renames', '--no-relative', '--no-ext-diff', '-z']
const OWN_OUTPUT = /(^|\/)\.passband\//

/** Found without starting git, because every command asks, and a job's container may have no git. */
export async function repositoryRoot(dir: string): Promise<string | undefined> {
  for (let folder = path.resolve(dir); ; folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, '.git'))) return folder
    if (folder === path.dirname(folder)) return undefined
  }
}

export function headCommit(dir: string): Promise<string | undefined> {
  return resolveCommit('HEAD', dir)
}

/** Undefined when HEAD is detached. */
export function currentBranch(dir: string): Promise<string | undefined> {
  return askGit(['symbolic-ref', '--quiet', '--short', 'HEAD'], dir)
}

export async function hasCommit(commit: string, dir: string): Promise<boolean> {
  return (await resolveCommit(commit, dir)) !== undefined
}

/** Whether HEAD is this commit or descends from it, as far as the clone's history shows. */
export async function headContains(commit: string, dir: string): Promise<boolean> {
  return (await askGit(['merge-base', '--is-ancestor', '--end-of-options', commit, 'HEAD'], dir)) !== undefined
}

/** Read from the commit object, which keeps its parents in a shallow clone, where `git log` shows none. */
export async function parentsOf(commit: string, dir: string): Promise<string[] | undefined> {
  const object = await askGit(['cat-file', 'commit', '--', commit], dir)
  const header = object?.split('\n\n', 1)[0]?.split('\n')
  return header?.filter((line) => line.startsWith('parent ')).map((line) => line.slice('parent '.length))
}

/** Undefined if the clone's history does not reach that far. */
export function mergeBaseIn(dir: string, one: string, other: string): Promise<string | undefined> {
  return askGit(['merge-base', '--end-of-options', one, other], dir)
}

/** What differs from the merge base with `ref`: committed, uncommitted and untracked. */
export async function changesSince(ref: string, dir: string): Promise<Changes> {
  const root = await requireRoot(dir, `Changes since ${code(ref)} cannot be listed`)
  const commit = await resolveCommit(ref, root)
  if (!commit) {
    throw new UsageError({
      message: `Git knows no branch, tag or commit ${code(ref)}.`,
      remedy: `Check the name, or fetch it first. A remote branch is written ${code('origin/main')}.`,
    })
  }
  const base = await mergeBaseIn(root, commit, 'HEAD')
  if (!base) return { unknown: `this clone holds no common ancestor with ${code(ref)}; it may be shallow` }
  try {
    const tracked = await differingPaths([base], root)
    const untracked = await listPaths(['ls-files', '--others', '--exclude-standard', '-z'], root)
    return { paths: [...new Set([...tracked, ...untracked.filter((file) => !OWN_OUTPUT.test(file))])] }
  } catch (error) {
    return { unknown: `git could not list the changes: ${code(messageOf(error))}` }
  }
}

/** What differs between two commits' trees. A commit that the clone lacks is fetched. */
export async function changesBetween(from: string, to: string, dir: string, remote?: Remote): Promise<Changes> {
  try {
    const commits = [await fetchCommit(from, dir, remote), await fetchCommit(to, dir, remote)]
    return { paths: await differingPaths(commits, dir) }
  } catch (error) {
    return { unknown: `git could not list the changes: ${code(messageOf(error))}` }
  }
}

/** The tracked paths that differ between two commits, or between one and the working tree. */
export function differingPaths(commits: string[], dir: string): Promise<string[]> {
  return listPaths([...DIFF_NAMES, ...commits, '--'], dir)
}

/** Git locks the list of a shallow clone's ends, so fetches take turns. */
let lastFetch: Promise<unknown> = Promise.resolve()

/** The commit's full name. It is fetched from `origin` if the clone lacks it, or else from `remote`. */
export async function fetchCommit(commit: string, dir: string, remote?: Remote): Promise<string> {
  const present = await resolveCommit(commit, dir)
  if (present) return present
  // --depth would turn a full clone into a shallow one.
  const isShallow = (await askGit(['rev-parse', '--is-shallow-repository'], dir)) === 'true'
  const fetch = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--no-auto-gc', '--no-write-fetch-head']
  if (isShallow) fetch.push('--depth=1')
  let complaint = ''
  for (const source of remote ? [undefined, remote] : [undefined]) {
    const args = [...fetch, '--end-of-options', source?.url ?? 'origin', commit]
    lastFetch = lastFetch.then(() => git(args, dir, credentialsOf(source)).catch(messageOf))
    complaint = String(await lastFetch)
    const fetched = await resolveCommit(commit, dir)
    if (fetched) return fetched
  }
  throw new UsageError({
    message: `Commit ${code(commit)} is not in this clone, and could not be fetched: ${code(clip(complaint, 300))}.`,
    remedy: remote
      ? `Give the job the permission ${code('contents: read')}, and install git before the checkout step.`
      : 'Fetch it first.',
  })
}

/** Variables that let one git command read `remote`. So the token is in no file and on no command line. */
export function credentialsOf(remote: Remote | undefined): Record<string, string> {
  if (!remote) return {}
  const key = `http.${new URL(remote.url).origin}/.extraheader`
  return {
    GIT_CONFIG_COUNT: '2',
    // An empty value drops a header that the checkout step left, because GitHub refuses two.
    GIT_CONFIG_KEY_0: key,
    GIT_CONFIG_VALUE_0: '',
    GIT_CONFIG_KEY_1: key,
    GIT_CONFIG_VALUE_1: `Authorization: Basic ${btoa(`x-access-token:${remote.token}`)}`,
  }
}

export function resolveCommit(ref: string, dir: string): Promise<string | undefined> {
  return askGit(['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`], dir)
}

export async function listPaths(args: string[], dir: string): Promise<string[]> {
  return (await git(args, dir)).split('\0').filter(Boolean)
}

async function requireRoot(dir: string, what: string): Promise<string> {
  const root = await repositoryRoot(dir)
  if (root) return root
  throw new UsageError({
    message: `${what}: ${code(dir)} is not in a git repository.`,
    remedy: 'Run this in a clone of the project.',
  })
}
