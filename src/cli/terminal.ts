import os from 'node:os'
import type { Host, Progress } from '../domain/host.ts'
import { formatCount } from '../domain/text.ts'
import { logText } from '../redaction/log-text.ts'
import { secretMasker, secretsIn } from '../redaction/secrets.ts'

/** A CI runner kills the job some seconds after its signal, so tidying up may not take longer. */
const GRACE_MS = 6000

/** The process as a command sees it. Everything printed is masked, and stays text. */
export interface Terminal {
  host: Host
  color: boolean
  /** To standard output. */
  print(text: string): void
  /** To standard output, for a renderer that has defused the text itself and may have coloured it. */
  printRendered(text: string): void
  /** To standard error. */
  complain(text: string): void
  addSecrets(secrets: readonly string[]): void
  /** The exit code of a job that a signal cancelled. */
  cancelled(): number | undefined
  close(): Promise<void>
}

type Process = Pick<NodeJS.Process, 'env' | 'stdout' | 'stderr' | 'cwd' | 'on' | 'exit'>

export function openTerminal(runtimeDir: string, process: Process): Terminal {
  const { env, stdout, stderr } = process
  const progress = progressLine(stderr)
  const cancellation = new AbortController()
  const secrets = secretsIn(env)
  let mask = secretMasker(secrets)
  let cancelled: number | undefined

  function write(stream: NodeJS.WriteStream, text: string): void {
    progress.clear()
    stream.write(`${text.trimEnd()}\n`)
  }
  const complain = (text: string): void => write(stderr, logText(mask(text)))

  // A closed pipe, as after `| head`, must not cost the exit code.
  for (const stream of [stdout, stderr]) stream.on('error', () => {})
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (cancelled !== undefined) process.exit(cancelled)
      cancelled = 128 + os.constants.signals[signal]
      cancellation.abort(new Error('The job was cancelled.'))
      setTimeout(() => process.exit(cancelled), GRACE_MS).unref()
    })
  }

  return {
    host: {
      cwd: process.cwd(),
      env,
      runtimeDir,
      signal: cancellation.signal,
      now: () => new Date(),
      info: complain,
      warn: (message) => complain(`Warning: ${message}`),
      progress: (state) => progress.show(state),
    },
    // `isTTY` is undefined on a pipe, whatever its type says, and that would leave the choice to a default.
    color: env.FORCE_COLOR ? env.FORCE_COLOR !== '0' : Boolean(stdout.isTTY) && !env.NO_COLOR && env.TERM !== 'dumb',
    print: (text) => write(stdout, logText(mask(text))),
    printRendered: (text) => write(stdout, mask(text)),
    complain,
    addSecrets(more) {
      secrets.push(...more)
      mask = secretMasker(secrets)
    },
    cancelled: () => cancelled,
    async close() {
      progress.clear()
      await Promise.all([stdout, stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))))
      // A library's idle connection or timer must not keep the user waiting.
      process.exit()
    },
  }
}

const BAR_CELLS = 24
const REDRAW_MS = 80
const LOG_EVERY_MS = 30_000

interface ProgressLine {
  show(progress: Progress): void
  clear(): void
}

/** A bar that redraws itself on a terminal. A log gets a line every half minute instead. */
function progressLine(stream: NodeJS.WriteStream): ProgressLine {
  let shownAt = stream.isTTY ? -Infinity : performance.now()
  let visible = false
  return {
    show({ stage, done, planned }) {
      const now = performance.now()
      if (now - shownAt < (stream.isTTY ? REDRAW_MS : LOG_EVERY_MS)) return
      shownAt = now
      const text = `${stage}: ${formatCount(done)} of ${formatCount(planned)}`
      if (!stream.isTTY) return void stream.write(`${text}\n`)
      const filled = planned > 0 ? Math.min(BAR_CELLS, Math.round((BAR_CELLS * done) / planned)) : 0
      stream.write(
        `\r\u001B[K${`${'█'.repeat(filled)}${'░'.repeat(BAR_CELLS - filled)} ${text}`.slice(0, (stream.columns || 80) - 1)}`,
      )
      visible = true
    },
    clear() {
      if (visible) stream.write('\r\u001B[K')
      visible = false
    },
  }
}
