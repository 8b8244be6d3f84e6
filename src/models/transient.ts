const FIRST_WAIT_MS = 500
const LONGEST_BACKOFF_MS = 20_000
const LONGEST_RETRY_AFTER_MS = 60_000

const CONNECTION_CODES = new Set([
  'ECONNREFUSED',
  'ECONNRESET',
  'EPIPE',
  'ETIMEDOUT',
  'EAI_AGAIN',
  'UND_ERR_SOCKET',
  'UND_ERR_CONNECT_TIMEOUT',
])

/** How providers name a passing fault where the status does not tell, as inside a stream. */
export const PASSING_ERROR =
  /^((overloaded|api|server|rate_limit)_error|rate_limit_exceeded|(Throttling|ServiceUnavailable|ModelNotReady|InternalServer)Exception)$/
/** It comes with a 429, and no wait mends it. */
export const NO_QUOTA = 'insufficient_quota'

export interface Transient {
  retryAfterMs?: number
}

/** Whether trying again may mend an error: a refused or reset connection, a 429 or a 5xx, here or in a cause. */
export function transientOf(error: unknown, depth = 0): Transient | undefined {
  if (typeof error !== 'object' || error === null || depth > 5) return undefined
  const fields = error as Record<string, unknown>
  const status = fields.status ?? fields.statusCode ?? fields.status_code
  if (typeof fields.responseBody === 'string' && fields.responseBody.includes(NO_QUOTA)) return undefined
  if ([fields.type, fields.code, fields.name].some((name) => typeof name === 'string' && PASSING_ERROR.test(name)))
    return { retryAfterMs: retryAfterMsOf(fields.headers) }
  if (typeof status === 'number' && status >= 400) {
    if (status !== 429 && status < 500) return undefined
    return { retryAfterMs: retryAfterMsOf(fields.headers ?? fields.responseHeaders) }
  }
  if (typeof fields.code === 'string' && CONNECTION_CODES.has(fields.code)) return {}
  const causes: unknown[] = [
    fields.cause,
    fields.error,
    fields.lastError,
    ...(Array.isArray(fields.errors) ? fields.errors : []),
  ]
  return causes.map((cause) => transientOf(cause, depth + 1)).find((found) => found !== undefined)
}

/** The wait that `retry-after-ms` or `Retry-After` asks for, from a `Headers` or a plain object. */
export function retryAfterMsOf(headers: unknown, nowMs = Date.now()): number | undefined {
  if (typeof headers !== 'object' || headers === null) return undefined
  const entries = Symbol.iterator in headers ? [...(headers as Iterable<[string, unknown]>)] : Object.entries(headers)
  const valueOf = (wanted: string): unknown => entries.find(([name]) => name.toLowerCase() === wanted)?.[1]
  const exactMs = Number(valueOf('retry-after-ms'))
  if (exactMs >= 0) return exactMs
  const value = valueOf('retry-after')
  if (typeof value !== 'string' && typeof value !== 'number') return undefined
  const waitMs = Number.isNaN(Number(value)) ? Date.parse(String(value)) - nowMs : Number(value) * 1000
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs)
}

/** The wait after failed attempt number `attempt`, from 1. Jitter keeps parallel runs from coming back together. */
export function backoffMs(attempt: number, retryAfterMs?: number): number {
  if (retryAfterMs !== undefined) return Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS)
  return Math.round(Math.min(FIRST_WAIT_MS * 2 ** (attempt - 1), LONGEST_BACKOFF_MS) * (0.75 + Math.random() / 2))
}

/** The HTTP status behind an error, here or in a cause. */
export function statusOf(error: unknown, depth = 0): number | undefined {
  if (typeof error !== 'object' || error === null || depth > 5) return undefined
  const { status, statusCode = status, cause } = error as Record<string, unknown>
  return typeof statusCode === 'number' && statusCode >= 400 ? statusCode : statusOf(cause, depth + 1)
}
