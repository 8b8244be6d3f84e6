import type { Host } from '../domain/host.ts'
import { retrying, TryAgain } from '../domain/retrying.ts'

export const ATTEMPTS = 4
const FIRST_WAIT_MS = 1000
const RATE_LIMIT_WAIT_MS = 60_000
/** The most that one job waits between attempts, over all its requests. */
const PATIENCE_MS = 180_000
const TIMEOUT_MS = 30_000
const DOWNLOAD_TIMEOUT_MS = 300_000

/**
 * A `fetch` that tries again after a rate limit, a 5xx or a broken connection. A POST is repeated only after a rate
 * limit, which is a refusal: after any other fault GitHub may have acted on it.
 */
export function patientFetch(send: typeof fetch, host: Pick<Host, 'signal' | 'info' | 'now'>): typeof fetch {
  let waitedMs = 0
  return (input, init = {}) =>
    retrying(async (attempt) => {
      const answer = await fetchWhole(send, input, init, host.signal).catch((error: Error) => error)
      host.signal.throwIfAborted()
      const waitMs = await waitAfter(answer, { attempt, repeatable: init.method !== 'POST', now: host.now() })
      if (waitMs === undefined || attempt === ATTEMPTS || waitedMs + waitMs > PATIENCE_MS) {
        if (answer instanceof Response) return answer
        throw answer
      }
      const fault = answer instanceof Response ? `answered ${answer.status}` : 'did not answer'
      host.info(`GitHub ${fault}. Trying again in ${Math.ceil(waitMs / 1000)} s.`)
      waitedMs += waitMs
      throw new TryAgain(waitMs)
    }, host.signal)
}

/** The body is read here, because Octokit takes one that breaks off for an empty one. */
async function fetchWhole(
  send: typeof fetch,
  input: Parameters<typeof fetch>[0],
  init: RequestInit,
  cancelled: AbortSignal,
): Promise<Response> {
  const isDownload = typeof input === 'string' && input.endsWith('/zip')
  const timeout = new AbortController()
  const timer = setTimeout(
    () => timeout.abort(new Error('the request timed out')),
    isDownload ? DOWNLOAD_TIMEOUT_MS : TIMEOUT_MS,
  )
  try {
    const response = await send(input, { ...init, signal: AbortSignal.any([cancelled, timeout.signal]) })
    const body = await response.arrayBuffer()
    return new Response(body.byteLength > 0 ? body : null, { status: response.status, headers: [...response.headers] })
  } finally {
    clearTimeout(timer)
  }
}

async function waitAfter(
  answer: Response | Error,
  { attempt, repeatable, now }: { attempt: number; repeatable: boolean; now: Date },
): Promise<number | undefined> {
  if (!(answer instanceof Response)) return repeatable ? backoffMs(attempt) : undefined
  const { status, headers } = answer
  const askedMs = secondsAsMs(headers.get('retry-after'))
  if (status >= 500) return repeatable ? (askedMs ?? backoffMs(attempt)) : undefined
  if (status !== 403 && status !== 429) return undefined
  if (askedMs !== undefined) return askedMs
  const resetMs = secondsAsMs(headers.get('x-ratelimit-reset'))
  if (headers.get('x-ratelimit-remaining') === '0' && resetMs !== undefined) {
    return Math.max(FIRST_WAIT_MS, resetMs - now.getTime())
  }
  const isRateLimit = status === 429 || /rate limit/i.test(await answer.clone().text())
  return isRateLimit ? RATE_LIMIT_WAIT_MS * attempt : undefined
}

export function backoffMs(attempt: number): number {
  return FIRST_WAIT_MS * 2 ** (attempt - 1)
}

function secondsAsMs(header: string | null): number | undefined {
  return header !== null && /^\d+$/.test(header) ? Number(header) * 1000 : undefined
}
