import { LIMITS } from '../../domain/limits.ts'
import type { Fault } from '../../domain/run.ts'
import { PLACEHOLDER_KEY } from '../../domain/stored-run.ts'
import { clip, code, plural } from '../../domain/text.ts'
import type { ScriptStep } from '../../domain/world.ts'
import { MASK } from '../../redaction/secrets.ts'
import type { Stage } from '../stage.ts'
import { KEY_IN_QUERY, requestBody, type Exchange, type ModelRequest } from './exchange.ts'
import { protocolOf, SCRIPTED } from './protocols/list.ts'
import { objectIn } from '../../traces/json-parts.ts'
import { providerError } from './provider-error.ts'
import { playStep, stepsOf } from './scripted-model.ts'
import { failureOf, forward, KEY_HEADERS } from './upstream.ts'

const SHORTEST_KEY = 8
const NO_KEY: Fault = {
  kind: 'unavailable',
  message: 'No stored run has this request to the model, and this job has no key with which to send it.',
}

/** The model of one attempt: the provider's, a script or a recording. It keeps every exchange. */
export class Gateway {
  readonly exchanges: Exchange[] = []
  /** The keys that requests carried, kept only so that a provider's echo of one stays out of the recording. */
  readonly #keys = new Set<string>()
  readonly #stage: Stage
  readonly #steps?: ScriptStep[]
  readonly #ended = new AbortController()
  #stepsPlayed = 0

  constructor(stage: Stage) {
    this.#stage = stage
    const script = stage.case.gateway?.script
    if (script && !stage.player?.exact) this.#steps = stepsOf(script)
  }

  get source(): 'live' | 'script' | 'recording' {
    if (this.#stage.player?.exact) return 'recording'
    return this.#steps ? 'script' : 'live'
  }

  get stepsLeft(): number {
    return (this.#steps?.length ?? 0) - this.#stepsPlayed
  }

  readonly withoutKeys = (text: string): string =>
    [...this.#keys].reduce((current, key) => current.replaceAll(key, MASK), text)

  /** Rejects only if the provider cannot be reached. */
  async answer(request: ModelRequest, turn: number): Promise<Response> {
    const path = request.path.replace(KEY_IN_QUERY, `$1${MASK}`)
    const exchange: Exchange = {
      at: this.#stage.tick(),
      turn,
      method: request.method,
      path,
      request: requestBody(request),
    }
    this.exchanges.push(exchange)
    const response = await this.#respond(request, exchange)
    if (!('kind' in response)) return this.#watched(response, exchange)
    this.#stage.fail(response)
    // No SDK retries a 400.
    return providerError(request.provider, 400, `Passband: ${response.message}`)
  }

  /** Stops what is still streaming. */
  end(): void {
    this.#ended.abort()
  }

  async #respond(request: ModelRequest, exchange: Exchange): Promise<Response | Fault> {
    const { player, job, tape, session } = this.#stage
    if (player?.exact) return player.model(exchange)
    if (this.#steps) return this.#play(this.#steps, request, exchange)
    for (const name of KEY_HEADERS) {
      const key = request.headers.get(name)?.replace(/^bearer /i, '') ?? ''
      if (key.length >= SHORTEST_KEY) this.#keys.add(key)
    }
    const stored = tape?.play(request, exchange, this.#stage.case, session)
    if (stored) return stored
    if (tape?.offline) return { kind: 'unavailable', message: 'No stored run has this request.' }
    if ([request.url, ...request.headers.values()].some((text) => text.includes(PLACEHOLDER_KEY))) return NO_KEY
    if (request.refusal !== undefined) return { kind: 'unavailable', message: request.refusal }
    try {
      return await forward(request, job.send, this.#ended.signal)
    } catch (error) {
      this.#noteBreak(exchange, error, request.signal)
      throw error
    }
  }

  #play(steps: ScriptStep[], { provider }: ModelRequest, exchange: Exchange): Response | Fault {
    const protocol = SCRIPTED.find((one) => one === protocolOf(exchange))
    if (!protocol) {
      const asked = code(clip(`${exchange.method} ${exchange.path}`, 100))
      const message = `A script answers Chat Completions, Responses and Messages, and the application asked for ${asked}.`
      return { kind: 'unavailable', message: `${message} Record the case instead.` }
    }
    const step = steps[this.#stepsPlayed]
    if (!step) {
      return {
        kind: 'crash',
        message: `The application asked the model again after the script's ${plural(steps.length, 'step')}.`,
      }
    }
    const number = ++this.#stepsPlayed
    return playStep(step, { provider, protocol, request: objectIn(exchange.request), number, now: this.#stage.now() })
  }

  /** Each chunk is kept before it is passed on: an application may reply as soon as it has read enough. */
  #watched(response: Response, exchange: Exchange): Response {
    const { status, headers } = response
    const reader = response.body?.getReader()
    const chunks: Uint8Array[] = []
    const kept = { status, contentType: headers.get('content-type') ?? '', chunks, ended: !reader }
    exchange.response = kept
    if (!reader) return response

    let bytes = 0
    let cancelled = false
    const body = new ReadableStream<Uint8Array>({
      pull: async (controller) => {
        const { done, value } = await reader.read().catch((error: unknown) => {
          if (!cancelled) this.#noteBreak(exchange, error)
          throw error
        })
        if (cancelled) return
        kept.ended = done
        if (done) return controller.close()
        bytes += value.length
        if (bytes > LIMITS.fileBytes) throw await this.#tooLarge(reader)
        chunks.push(value)
        controller.enqueue(value)
      },
      cancel: (reason) => {
        cancelled = true
        return reader.cancel(reason)
      },
    })
    return new Response(body, { status, headers })
  }

  async #tooLarge(reader: ReadableStreamDefaultReader): Promise<Error> {
    const message = `A response of the model is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB.`
    this.#stage.fail({ kind: 'crash', message })
    await reader.cancel()
    return new Error(message)
  }

  /** A request that the application itself gave up is no fault of the provider's. */
  #noteBreak(exchange: Exchange, error: unknown, signal?: AbortSignal | null): void {
    const givenUp =
      signal?.aborted || this.#ended.signal.aborted || (error instanceof Error && error.name === 'AbortError')
    if (!givenUp) exchange.broken = failureOf(error)
  }
}
