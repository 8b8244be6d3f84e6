import fs from 'node:fs'
import path from 'node:path'

const COMMIT = /^[0-9a-f]{40,64}$/

/**
 * What is checked out, for when git cannot say: in a job's container it is often missing, or refuses a clone that
 * another user owns. This reads what a fresh checkout writes, and no packed refs.
 */
export function headFromFiles(root: string): { commit?: string; branch?: string } {
  const head = readGitFile(root, 'HEAD')
  const branch = /^ref: refs\/heads\/(\w.*)$/.exec(head)?.[1]
  const commit = branch === undefined ? head : readGitFile(root, `refs/heads/${branch}`)
  return { commit: COMMIT.exec(commit)?.[0], branch }
}

function readGitFile(root: string, name: string): string {
  try {
    return fs.readFileSync(path.join(root, '.git', name), 'utf8').trim()
  } catch {
    return ''
  }
}
