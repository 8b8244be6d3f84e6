import fs from 'node:fs'
import path from 'node:path'
import type { Host } from '../domain/host.ts'
import { git } from '../processes/git-command.ts'
import { credentialsOf, fetchCommit, listPaths } from '../processes/git.ts'

/**
 * Writes a commit's files into a new folder, as a repository that borrows the clone's objects. Unlike a worktree, it
 * is not registered in the clone, so a killed job leaves nothing there.
 */
export async function writeCommit(commit: string, clone: string, folder: string, host: Host): Promise<void> {
  const asked = ['rev-parse', '--show-object-format', '--git-path', 'objects', '--git-path', 'shallow']
  const [format = '', objects = '', shallow = ''] = (await git(asked, clone)).trim().split('\n')
  const own = path.join(folder, '.git')
  await git(['init', '--quiet', '--template=', `--object-format=${format}`, folder], clone)
  fs.writeFileSync(path.join(own, 'objects/info/alternates'), `${path.resolve(clone, objects)}\n`)
  fs.writeFileSync(path.join(own, 'HEAD'), `${commit}\n`)
  const ends = path.resolve(clone, shallow)
  if (fs.existsSync(ends)) fs.copyFileSync(ends, path.join(own, 'shallow'))

  // The clone does the writing, so that its line endings, sparse patterns and filters such as LFS apply.
  const plain = ['core.splitIndex', 'core.fsmonitor', 'index.sparse', 'submodule.recurse']
  const settings = [...plain.map((name) => `${name}=false`), `core.hooksPath=${path.join(own, 'hooks')}`]
  const write = [
    ...settings.flatMap((setting) => ['-c', setting]),
    `--work-tree=${folder}`,
    'read-tree',
    '-u',
    '--reset',
  ]
  await git([...write, commit], clone, { GIT_INDEX_FILE: path.join(own, 'index'), ...credentialsOf(host.remote) })

  if (!fs.existsSync(path.join(folder, '.gitmodules'))) return
  for (const entry of await listPaths(['ls-files', '--stage', '-z'], folder)) {
    const [, pinned, name] = /^160000 (\w+) \d\t(.+)$/s.exec(entry) ?? []
    if (!pinned || !name || !fs.existsSync(path.join(clone, name, '.git'))) continue
    const submodule = path.join(clone, name)
    const url = (await git(['config', '--default=', 'remote.origin.url'], submodule)).trim()
    const { remote } = host
    const sameServer = remote && url.startsWith(`${new URL(remote.url).origin}/`)
    await fetchCommit(pinned, submodule, sameServer ? { ...remote, url } : undefined)
    await writeCommit(pinned, submodule, path.join(folder, name), host)
  }
}
