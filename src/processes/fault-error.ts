import { LIMITS } from '../domain/limits.ts'
import type { Fault, FaultKind } from '../domain/run.ts'
import type { Thrown } from './protocol.ts'

interface More {
  kind?: FaultKind
  detail?: string | undefined
  retryAfterMs?: number | undefined
  /** The HTTP status behind it. */
  status?: number | undefined
  thrown?: Thrown
}

/** The user's code or service failed. It is a crash unless `kind` says otherwise. */
export class FaultError extends Error {
  readonly fault: Fault
  readonly retryAfterMs: number | undefined
  readonly status: number | undefined
  readonly thrown: Thrown | undefined

  constructor(message: string, { kind = 'crash', detail, retryAfterMs, status, thrown }: More = {}) {
    super(message)
    this.fault = detail ? { kind, message, detail } : { kind, message }
    this.retryAfterMs = retryAfterMs
    this.status = status
    this.thrown = thrown
  }
}

export const REPLY_TOO_LARGE = `The reply is larger than the limit of ${LIMITS.replyBytes / 2 ** 20} MiB.`

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`
}

export function timedOut(timeoutMs: number): string {
  return `Timed out after ${formatDuration(timeoutMs)}, and was stopped.`
}
