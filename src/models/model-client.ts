import type { Host } from '../domain/host.ts'
import type { ModelSpec } from '../domain/model.ts'
import { messageOf } from '../domain/problem.ts'
import type { Usage } from '../domain/reply.ts'
import { retrying, TryAgain } from '../domain/retrying.ts'
import { Breaker, type Failure } from './breaker.ts'
import { chat, embed } from './call-provider.ts'
import type { ChatAnswer } from './chat.ts'
import { proxyFetch } from './proxy-fetch.ts'
import { backoffMs, statusOf, transientOf } from './transient.ts'

const DEFAULTS = { concurrency: 8, retries: 3, timeoutSeconds: 120 }
/** Each is paid for, and a model that fails three times will hardly manage a fourth. */
const MOST_UNUSABLE_RETRIES = 2
const REFUSING_STATUSES = new Set([401, 402, 403, 404])
const BABBLES = 'did not answer in the form asked for: use a stronger model, or set response_format under parameters'
const REMINDER = '\n\nAn earlier answer could not be read. Be brief, and respond with the JSON object alone.'

/** The model gave nothing to go on. `answer` is the last thing that it said, if it said anything. */
export class ModelError extends Error {
  readonly answer: string | undefined

  constructor(message: string, answer?: string) {
    super(message)
    this.answer = answer
  }
}

export interface Prompt<Value> {
  system: string
  user: string
  /** The value in an answer, or `undefined` if it holds none. */
  read(answer: string): Value | undefined
}

export type Spend = (usage: Usage) => void

/** One model as a job uses it: so many calls at once, bounded retries, and every answer's cost counted. */
export interface ModelClient {
  ask<Value>(prompt: Prompt<Value>, spend: Spend): Promise<Value>
  embed(text: string, spend: Spend): Promise<number[]>
}

/** For a hosted model. Its calls reject with a `ModelError`, or with the reason of a cancellation. */
export async function openModel(spec: ModelSpec, host: Host): Promise<ModelClient> {
  const { default: PQueue } = await import('p-queue')
  const { concurrency = DEFAULTS.concurrency, retries = DEFAULTS.retries } = spec
  const timeoutSeconds = spec.timeout_seconds ?? DEFAULTS.timeoutSeconds
  const queue = new PQueue({ concurrency })
  const breaker = new Breaker(concurrency)
  const fetch = proxyFetch(host)

  async function timed<Value>(call: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const timeout = new AbortController()
    const timer = setTimeout(() => timeout.abort(), timeoutSeconds * 1000)
    try {
      return await call(AbortSignal.any([host.signal, timeout.signal]))
    } catch (error) {
      if (!timeout.signal.aborted) throw error
      const message = `The model ${spec.model} did not answer within ${timeoutSeconds} s.`
      throw Object.assign(new Error(message), { code: 'ETIMEDOUT' })
    } finally {
      clearTimeout(timer)
    }
  }

  function persist<Value>(call: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    return retrying(async (attempt) => {
      const down = breaker.hopeless()
      if (down !== undefined) throw new ModelError(`Given up after repeated failures. ${down}`)
      try {
        const value = await timed(call)
        breaker.answered()
        return value
      } catch (error) {
        host.signal.throwIfAborted()
        const waitMs = attempt <= retries && !breaker.isDown ? waitAfter(error, attempt) : undefined
        const failure = failureOf(error)
        if (failure) breaker.failed(failure, messageOf(error), { willRetry: waitMs !== undefined })
        throw waitMs === undefined ? new ModelError(messageOf(error)) : new TryAgain(waitMs)
      }
    }, host.signal)
  }

  function ask<Value>(prompt: Prompt<Value>, spend: Spend): Promise<Value> {
    return retrying(async (attempt) => {
      const system = prompt.system + (attempt > 1 ? REMINDER : '')
      const request = { system, messages: [{ role: 'user' as const, content: prompt.user }] }
      const answer = await persist((signal) => chat(spec, request, { host, signal, fetch }))
      spend(answer.usage)
      const flaw = flawOf(answer)
      const value = flaw ? undefined : prompt.read(answer.text)
      if (value !== undefined) return value
      if (attempt <= Math.min(retries, MOST_UNUSABLE_RETRIES)) throw new TryAgain()
      throw new ModelError(`The model ${spec.model} ${flaw ?? BABBLES}.`, answer.text)
    })
  }

  return {
    ask: (prompt, spend) => queue.add(() => ask(prompt, spend)),
    async embed(text, spend) {
      const { vector, usage } = await queue.add(() => persist((signal) => embed(spec, text, { host, signal, fetch })))
      spend(usage)
      return vector
    },
  }
}

/** None if trying again would not help, or only after a longer wait than a job can afford. */
function waitAfter(error: unknown, attempt: number): number | undefined {
  const transient = transientOf(error)
  if (!transient) return undefined
  const waitMs = backoffMs(attempt, transient.retryAfterMs)
  return waitMs >= (transient.retryAfterMs ?? 0) ? waitMs : undefined
}

/** A 400 is about one request, such as a reply that is too long, and says nothing of the next. */
function failureOf(error: unknown): Failure | undefined {
  const status = statusOf(error)
  if (status === 429) return transientOf(error) ? 'throttled' : 'refused'
  if (status !== undefined && REFUSING_STATUSES.has(status)) return 'refused'
  return status === undefined || status >= 500 ? 'unreachable' : undefined
}

/** What stands in an unfinished answer may be a draft, so it is never read. */
function flawOf({ finishReason, text }: ChatAnswer): string | undefined {
  if (finishReason === 'length') return 'was cut short: raise its token limit under parameters'
  if (finishReason === 'content-filter') return 'refused to answer'
  if (finishReason === 'error') return 'broke off with an error'
  return text.trim() === '' ? 'refused, or gave an empty answer' : undefined
}
