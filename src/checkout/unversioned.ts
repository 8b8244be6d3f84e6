import fs from 'node:fs'
import path from 'node:path'
import type { Host } from '../domain/host.ts'
import { askGit } from '../processes/git-command.ts'
import { listPaths } from '../processes/git.ts'

/** What the working tree has and git does not, by its path from the root. A folder stands for all that is in it. */
export interface Unversioned {
  /** Installed dependencies, which a second checkout borrows. */
  installed: string[]
  /** Files such as `.env`, which it borrows too. */
  settings: string[]
  /** The rest of what git ignores. */
  ignored: string[]
  /** The rest of what git does not ignore. */
  untracked: string[]
}

const INSTALLED = /(?:^|\/)(?:node_modules|\.pnp\.[\w.]+|\.yarn(?:\/.*)?|__pypackages__|\.bundle|vendor\/bundle)$/
const SETTINGS = /(?:^|\/)(?:\.env(?:\.[^/]*)?|[^/]+\.env|\.npmrc|\.python-version|gha-creds-\w+\.json)$/
/** Caches, logs and reports, which no application needs. */
const LEFT_OVER =
  /(?:^|\/)(?:\.passband|__pycache__|\.?[\w-]*cache|\.?coverage|htmlcov|logs?|te?mp|\.(?:idea|vscode|husky|turbo|tox|nox|DS_Store))(?:\/|$)|\.(?:log|pyc|egg-info|tsbuildinfo)$/
/** What libraries write and read under names of their own, which the application's code need not spell out. */
const STORES =
  /^(?:\.next|\.nuxt|\.output|chroma\.sqlite3|docstore\.json|.*\.(?:faiss|lance|so|pyd|node)|.*_pb2\.py|_version\.py)$/
/** Files that name build output without reading it. */
const NOT_READERS = ['.*', '.*/**', '*.md', '*.lock', '*-lock.*', '[tj]sconfig*.json', 'eslint.config.*', 'Dockerfile*']

export async function listUnversioned(root: string): Promise<Unversioned> {
  // With `matching`, git does not walk an ignored folder. With `all`, it finds those inside a new one.
  const status = ['status', '--porcelain', '-z', '--no-renames', '--ignored=matching', '--untracked-files=all']
  const found: Unversioned = { installed: [], settings: [], ignored: [], untracked: [] }
  const installs = new Set<string>()
  const isInstall = cached((name) => INSTALLED.test(name) || isPython(path.join(root, name)))
  for (const line of await listPaths(status, root)) {
    if (!/^[!?]/.test(line)) continue
    const name = line.slice(3).replace(/\/$/, '')
    const install = name
      .split('/')
      .map((_, index, parts) => parts.slice(0, index + 1).join('/'))
      .find(isInstall)
    if (install) installs.add(INSTALLED.test(name) && name.includes('.yarn/') ? name : install)
    else if (SETTINGS.test(name)) found.settings.push(name)
    else if (!LEFT_OVER.test(name)) found[line.startsWith('!') ? 'ignored' : 'untracked'].push(name)
  }
  return { ...found, installed: [...installs] }
}

function cached(ask: (name: string) => boolean): (name: string) => boolean {
  const answers = new Map<string, boolean>()
  return (name) => answers.get(name) ?? answers.set(name, ask(name)).get(name)!
}

function isPython(folder: string): boolean {
  return ['pyvenv.cfg', 'conda-meta'].some((mark) => fs.existsSync(path.join(folder, mark)))
}

/**
 * What an earlier step may have built from the change, and the commit's application may read: its code or a variable
 * names it. The second checkout lacks it, and an application that does without would look worse than it was.
 */
export async function buildOutputIn(
  { root, commit, since }: { root: string; commit: string; since: number },
  { ignored, untracked }: Unversioned,
  env: Host['env'],
): Promise<string[]> {
  // On a laptop, an untracked file is a part of the change that is not yet committed.
  const candidates = [...ignored, ...(env.CI ? untracked : [])].filter((name) =>
    mayBeBuilt(path.join(root, name), since),
  )
  if (candidates.length === 0) return []
  const namesOf = (name: string): string[] => [
    path.basename(name).replace(/\.py$/, ''),
    `${path.basename(path.dirname(name))}/*`,
  ]
  const named = await namedAt(commit, root, new Set(candidates.flatMap(namesOf)))
  const values = new Set(Object.values(env).flatMap((value) => value?.split(path.delimiter) ?? []))
  const pointedAt = [...values].filter((value) => value !== '').map((value) => path.resolve(root, value) + path.sep)
  return candidates.filter((name) => {
    const file = path.join(root, name)
    return (
      namesOf(name).some((word) => named.has(word)) ||
      pointedAt.some((value) => value.startsWith(file + path.sep)) ||
      [path.basename(name), ...entriesOf(file)].some((entry) => STORES.test(entry))
    )
  })
}

/** Not what this job's own runs have made, nor Passband's reports, nor the scratch folder of `pip install .`. */
function mayBeBuilt(file: string, since: number): boolean {
  const stats = fs.lstatSync(file, { throwIfNoEntry: false })
  if (!stats || stats.birthtimeMs > since) return false
  return ![path.basename(file), ...entriesOf(file)].some((entry) =>
    /^(?:bdist\..*|baseline\.json|report\.html)$/.test(entry),
  )
}

function entriesOf(folder: string): string[] {
  return fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : []
}

/** Those of the names that stand in the commit's files as a part of a path, or as a whole string. */
async function namedAt(commit: string, root: string, names: Set<string>): Promise<Set<string>> {
  const skipped = NOT_READERS.map((glob) => `:(exclude,glob)**/${glob}`)
  const found = new Set<string>()
  const all = [...names].map((name) => name.replaceAll(/[$()*+.?[\\^{|}]/g, String.raw`\$&`))
  // A command line holds only so many.
  for (let from = 0; from < all.length; from += 200) {
    const name = `(${all.slice(from, from + 200).join('|')})`
    const pattern = `["'\`/]${name}["'\`/.]|[ =]${name}/|/${name}( |$)|(: |=|from |import )${name}([. ]|$)`
    const matches = await askGit(['grep', '-I', '-h', '-o', '-E', '-e', pattern, commit, '--', ...skipped], root)
    const unique = [...new Set(matches?.split('\n'))]
    for (const word of names) {
      if (unique.some((match) => match.replace(/^(?:: |from |import |.)/, '').replace(/["'`/. ]$/, '') === word))
        found.add(word)
    }
  }
  return found
}
