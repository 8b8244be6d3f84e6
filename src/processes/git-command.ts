import { execFile } from 'node:child_process'

const TIMEOUT_MS = 120_000
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024

/** What git prints. Rejects with git's own complaint. */
export function git(args: string[], dir: string): Promise<string> {
  const options = { cwd: dir, timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true }
  return new Promise((resolve, reject) => {
    const child = execFile('git', args, options, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim() || error.message))
      else resolve(stdout)
    })
    child.stdin?.end()
  })
}

/** Git's answer without its last newline, or undefined if git fails or is not installed. */
export async function askGit(args: string[], dir: string): Promise<string | undefined> {
  try {
    return (await git(args, dir)).trimEnd()
  } catch {
    return undefined
  }
}
