import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { runAction } from './run-action.ts'

/** The runner sends SIGINT, and SIGTERM 7.5 s later. */
const GRACE_MS = 6000

const cancellation = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM'] as const) {
  process.on(signal, () => {
    cancellation.abort(new Error('The job was cancelled.'))
    setTimeout(() => process.exit(1), GRACE_MS)
  })
}

await runAction({
  // The input `key` only labels a matrix leg, but its variable's name would have it masked as a secret.
  env: { ...process.env, INPUT_KEY: undefined },
  runtimeDir: path.dirname(fileURLToPath(import.meta.url)),
  signal: cancellation.signal,
})
// An upload cannot be aborted. Leaving before it is finalised stores nothing.
if (cancellation.signal.aborted) process.exit(1)
// An upload that stalled can leave a socket open, which would hold the step until the job's time is up.
setTimeout(() => process.exit(), GRACE_MS).unref()
