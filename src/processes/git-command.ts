import { execFile } from 'node:child_process'

const TIMEOUT_MS = 120_000
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024
const UNATTENDED = { GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' }
const SETTINGS = [
  // In a job's container the clone is another user's. Passband runs its code anyway, so it need not distrust it.
  'safe.directory=*',
  // Windows' credential manager would open a dialog that nobody on a runner sees.
  'credential.interactive=false',
]

/** What git prints. Rejects with git's own complaint. */
export function git(
  args: string[],
  dir: string,
  variables: Record<string, string> = {},
  input?: string,
): Promise<string> {
  // oxlint-disable-next-line node/no-process-env -- Git is this process's own tool, and not the application.
  const env = { ...process.env, ...UNATTENDED, ...variables }
  const options = { cwd: dir, env, timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true }
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args],
      options,
      (error, stdout, stderr) => {
        if (error) reject(new Error(stderr.trim() || error.message))
        else resolve(stdout)
      },
    )
    child.stdin?.on('error', () => {}).end(input)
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
