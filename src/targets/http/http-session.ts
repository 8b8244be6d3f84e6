import { asText, isObject, type Json, jsonText } from '../../domain/json.ts'
import { messageOf } from '../../domain/problem.ts'
import type { Reply } from '../../domain/reply.ts'
import type { Request } from '../../domain/request.ts'
import { code } from '../../domain/text.ts'
import { templatesIn } from '../../expressions/template.ts'
import { transientOf } from '../../models/transient.ts'
import { FaultError } from '../../processes/fault-error.ts'
import { fillOption, requestScope } from '../request-scope.ts'
import type { Answer, Session, TargetContext } from '../target.ts'
import { withDeadline } from '../with-deadline.ts'
import type { HttpOptions } from './options.ts'
import { isSuccess, partialReplyOf, replyOf, responseScope, statusFault } from './read-response.ts'
import { addressOf, type HttpRequest, type HttpResponse, type Transport } from './transport.ts'

export interface Endpoint {
  options: HttpOptions
  context: TargetContext
  transport: Transport
  /** What the launched service last printed, and how it ended if it has. */
  serviceLog: () => string | undefined
}

/** The innermost cause has the telling words: `fetch` wraps it, and so does a name with several addresses. */
function causeOf(error: unknown): string {
  const { cause, errors } = error as { cause?: unknown; errors?: unknown[] }
  const inner = cause ?? errors?.[0]
  return inner instanceof Error ? causeOf(inner) : messageOf(error)
}

/** One run against an endpoint. It keeps the cookies and the session id that the server gives it. */
export class HttpSession implements Session {
  partial?: Reply
  readonly #endpoint: Endpoint
  readonly #worldHeaders: Record<string, string> | undefined
  readonly #cookies = new Map<string, string>()
  #issuedId: string | undefined
  #lastUrl: URL | undefined

  constructor(endpoint: Endpoint, worldHeaders: Record<string, string> | undefined) {
    this.#endpoint = endpoint
    this.#worldHeaders = worldHeaders
  }

  send(request: Request): Promise<Answer> {
    const { spec, host } = this.#endpoint.context
    const waitingFor = (): string => code(addressOf(this.#lastUrl!))
    return withDeadline({ timeoutMs: spec.timeoutMs, job: host.signal, waitingFor }, (signal) =>
      this.#exchange(request, signal),
    )
  }

  async #exchange(original: Request, signal: AbortSignal): Promise<Answer> {
    const { options } = this.#endpoint
    const { session, method = 'POST' } = options
    if (session?.url !== undefined) this.#issuedId ??= await this.#createSession(original, signal)
    const request = session ? { ...original, session: this.#issuedId } : original
    const scope = requestScope(request)
    const body = options.body === undefined ? (request as unknown as Json) : fillOption('body', options.body, scope)

    const startedAt = performance.now()
    const response = await this.#call(this.#build(method, urlOf(options.url, scope), body, scope), signal)
    const latencyMs = performance.now() - startedAt
    try {
      this.#requireAnswer(response, options.reply_statuses)
      const seen = { ...scope, ...responseScope(response, options) }
      if (session && request.turn !== undefined && isSuccess(response.status)) {
        this.#issuedId ??= asText(fillOption('session.id', session.id, seen, response.text))
      }
      return { reply: replyOf(seen, response.text, options), latencyMs }
    } catch (error) {
      this.partial = partialReplyOf(response, scope, options)
      throw error
    }
  }

  async #createSession(request: Request, signal: AbortSignal): Promise<string> {
    const { options } = this.#endpoint
    const { id, url, body = {} } = options.session!
    const scope = requestScope({ ...request, session: undefined })
    const address = urlOf(url!, scope, urlOf(options.url, scope).href)
    const response = await this.#call(
      this.#build('POST', address, fillOption('session.body', body, scope), scope),
      signal,
    )
    this.#requireAnswer(response)
    return asText(fillOption('session.id', id, { ...scope, ...responseScope(response, { url: '' }) }, response.text))
  }

  #build(method: string, url: URL, body: Json, scope: object): HttpRequest {
    const headers = { ...headersOf(this.#endpoint.options.headers, scope), ...this.#worldHeaders }
    if (this.#cookies.size > 0) headers.cookie = [headers.cookie, ...this.#cookies.values()].filter(Boolean).join('; ')
    return { method, url, headers, body: method === 'GET' ? undefined : encodeBody(body, headers['content-type']) }
  }

  async #call(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
    const { transport, serviceLog } = this.#endpoint
    this.#lastUrl = request.url
    const response = await transport.send(request, signal).catch((error: unknown) => {
      if (error instanceof FaultError) throw error
      const message = `The request to ${code(addressOf(request.url))} failed: ${causeOf(error)}`
      throw new FaultError(message, { kind: transientOf(error) ? 'transient' : 'crash', detail: serviceLog() })
    })
    for (const cookie of response.cookies) this.#cookies.set(cookie.split('=', 1)[0]!, cookie.split(';', 1)[0]!)
    return response
  }

  #requireAnswer(response: HttpResponse, replyStatuses: number[] = []): void {
    if (isSuccess(response.status) || replyStatuses.includes(response.status)) return
    this.partial = { http_status: response.status }
    throw statusFault(response, code(addressOf(this.#lastUrl!)), this.#endpoint.serviceLog())
  }
}

/** Values in a URL are percent-encoded, unless a template gives its start. */
function urlOf(template: string, scope: object, base?: string): URL {
  const sources = templatesIn(template).map(({ source }) => source)
  let index = 0
  const text =
    sources.length === 0
      ? template
      : template.replaceAll(/\{\{.*?\}\}/gs, (_, offset: number) => {
          const value = asText(fillOption('url', `{{ ${sources[index++]} }}`, scope))
          return offset === 0 ? value : encodeURIComponent(value)
        })
  const url = URL.parse(text, base)
  if (url && /^https?:$/.test(url.protocol)) return url
  throw new FaultError("The target's `url` is not an HTTP address.", { detail: text })
}

/** A header whose template gives `null`, as `session` does before the server has issued it, is left out. */
function headersOf(templates: Record<string, string> = {}, scope: object): Record<string, string> {
  const headers: Record<string, string> = { 'content-type': 'application/json' }
  for (const [name, template] of Object.entries(templates)) {
    const value = fillOption('headers', template, scope)
    // A key pasted into a secret often brings its newline along.
    if (value !== null) headers[name.toLowerCase()] = asText(value).trim()
  }
  return headers
}

function encodeBody(body: Json, contentType = ''): string {
  if (/[/+]json\b/i.test(contentType)) return jsonText(body)
  if (!isObject(body) || !/x-www-form-urlencoded/i.test(contentType)) return asText(body)
  return new URLSearchParams(Object.entries(body).map(([name, value]) => [name, asText(value)])).toString()
}
