import { error, info, notice, setFailed, warning } from '@actions/core'
import type { Progress } from '../domain/host.ts'
import { formatCount } from '../domain/text.ts'
import { logText } from '../redaction/log-text.ts'
import { createRedactor, type Redactor } from '../redaction/redactor.ts'
import type { Suite } from '../domain/suite.ts'
import type { Annotation } from '../report/annotations.ts'

const ANNOTATORS = { error, warning, notice }
const PROGRESS_EVERY_MS = 20_000

/** The one way to the runner's log. What passes is redacted, and can issue no command. */
export interface Log {
  info(message: string): void
  annotate(annotation: Pick<Annotation, 'level' | 'message'> & Partial<Annotation> & { column?: number }): void
  warn(message: string): void
  progress(progress: Progress): void
  /** Marks the step as failed. */
  fail(message: string): void
  /** From now on, this suite's secrets and patterns are redacted too. */
  learn(suite: Suite): Promise<void>
  redactor(): Redactor
}

export async function createLog(secrets: string[]): Promise<Log> {
  let redactor = await createRedactor({ secrets })
  let progressAtMs = Date.now()
  const safe = (text: string): string => logText(redactor.text(text))

  const annotate: Log['annotate'] = ({ level, message, title = 'Passband', file, line, column }) =>
    ANNOTATORS[level](safe(message), { title: safe(title), file, startLine: line, startColumn: column })

  return {
    annotate,
    info: (message) => info(safe(message)),
    warn: (message) => annotate({ level: 'warning', message }),
    fail: (message) => setFailed(safe(message)),
    redactor: () => redactor,
    progress({ stage, done, planned }) {
      if (Date.now() - progressAtMs < PROGRESS_EVERY_MS) return
      progressAtMs = Date.now()
      info(safe(`${stage}: ${formatCount(done)} of ${formatCount(planned)}`))
    },
    async learn(suite) {
      redactor = await createRedactor({ secrets: [...secrets, ...suite.secrets], redact: suite.redact })
    },
  }
}
