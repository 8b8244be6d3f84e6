import { hash } from 'node:crypto'
import type { Case } from '../../domain/case.ts'
import { canonicalJson, isObject, type Json } from '../../domain/json.ts'
import type { StoredExchange, StoredRun } from '../../domain/stored-run.ts'
import type { Replace } from '../../redaction/map-texts.ts'
import { isTransient, KEY_IN_QUERY, type Exchange, type ModelRequest } from '../gateway/exchange.ts'
import { protocolOf } from '../gateway/protocols/list.ts'
import { comparableForm, withoutLabels } from './comparable.ts'
import { fromRecorded, mapResponse, toRecorded } from './recorded-response.ts'

/** Headers that say who calls, or label a call. Any other may change the answer. */
const NO_BEHAVIOUR =
  /auth|key|token|cookie|agent|trace|span|baggage|(request|invocation|correlation|session)[-_]?id|organization|project|referer|title|^(accept|content-length|connection|host|date|expect|transfer-encoding|sec-|x-stainless-|x-passband-|x-amz-|amz-sdk-|x-goog-api-client|x-ms-)/
const STATELESS_PATH = /embed|moderations|rerank/i
/** The provider runs these on data of the application's, which a change may alter while the request stays the same. */
const HOSTED_DATA = /^(file_?search|mcp|code_interpreter|retrieval)/i
/** An SDK hangs up as soon as it has read one of these. */
const LAST_EVENT = /\[DONE\]|message_stop|response\.(completed|incomplete)/

/**
 * The responses that one run may be given instead of paying for them, and the record of those that it got. It answers
 * for as long as the run asks what a stored run asked. From the first request that differs, the run is live.
 */
export class Tape {
  /** The stored runs that have matched every request so far. */
  matching: readonly StoredRun[]
  played = 0
  live = 0
  /** The first request, as it is compared. */
  request: Json | undefined
  /** Whether the provider refused a request that went on from stored responses, which it may have forgotten. */
  refused = false
  /** With this, a request that is not stored fails instead of being sent. */
  readonly offline: boolean
  readonly #used = new Set<StoredExchange>()
  readonly #keys = new WeakMap<Exchange, string>()
  #exchanges: StoredExchange[] | undefined = []

  constructor(stored: readonly StoredRun[], offline = false) {
    this.matching = stored.filter(({ exchanges }) => exchanges)
    this.offline = offline
  }

  /** All the responses that the run got, if all of them can be given again. */
  get exchanges(): StoredExchange[] | undefined {
    return this.#exchanges?.length ? this.#exchanges : undefined
  }

  /** Undefined if the request must go to the provider. */
  play(request: ModelRequest, exchange: Exchange, testCase: Case, session: string | undefined): Response | undefined {
    const comparable = comparableForm(testCase.gateway?.replay, (text) => text)
    const form = comparable(withoutLabels(exchange.request), session)
    const key = isStateless(exchange) ? keyOf(request, form) : undefined
    this.request ??= form
    if (key !== undefined) this.#keys.set(exchange, key)

    const offers = (this.live > 0 ? [] : this.matching).flatMap((stored) => {
      const found = stored.exchanges?.find((one) => one.key === key && !this.#used.has(one))
      return found ? [{ stored, found, body: [found.response.body].flat().join('') }] : []
    })
    const [first] = offers
    if (!first) {
      this.live++
      return undefined
    }
    const alike = offers.filter(({ body }) => body === first.body)
    for (const { found } of alike) this.#used.add(found)
    this.matching = alike.map(({ stored }) => stored)
    this.played++
    return fromRecorded(first.found.response)
  }

  /** Takes the exchanges of an attempt that has ended. A passing fault that a retry mended is left out. */
  keep(exchanges: readonly Exchange[], withoutKeys: Replace): void {
    for (const [index, exchange] of exchanges.entries()) {
      const { path, response } = exchange
      const key = this.#keys.get(exchange)
      if (isTransient(exchange) && exchanges.slice(index + 1).some((later) => this.#keys.get(later) === key)) continue
      if (this.played > 0 && (response?.status === 400 || response?.status === 404)) this.refused = true
      const recorded = response && response.status < 300 && !isTransient(exchange) ? toRecorded(response) : undefined
      const isWhole = response?.ended || LAST_EVENT.test([recorded?.body].flat().slice(-2).join(''))
      const stored = key !== undefined && recorded && isWhole ? { key, path, response: recorded } : undefined
      if (stored && isUnaltered(stored, withoutKeys)) this.#exchanges?.push(stored)
      else this.#exchanges = undefined
    }
  }
}

/** A response that masking would change is not stored: it would be a wrong answer to give. */
export function isUnaltered({ path, response }: StoredExchange, redact: Replace): boolean {
  return redact(path) === path && mapResponse(response, protocolOf({ method: 'POST', path }), redact) === response
}

function keyOf({ method, url, headers }: ModelRequest, form: Json): string {
  const behaviour = [...headers].filter(([name]) => !NO_BEHAVIOUR.test(name))
  return hash('sha256', canonicalJson([method, url.replace(KEY_IN_QUERY, '$1'), behaviour, form]), 'base64url')
}

/** Whether the answer depends on nothing but the request and the model. */
function isStateless(exchange: Exchange): boolean {
  const { method, path, request } = exchange
  if (!isObject(request) || method !== 'POST' || !(protocolOf(exchange) || STATELESS_PATH.test(path))) return false
  if (request.conversation || request.mcp_servers || request.data_sources || isObject(request.prompt)) return false
  const tools = Array.isArray(request.tools) ? request.tools.filter(isObject) : []
  return !tools.some((tool) => [tool.type, ...Object.keys(tool)].some((name) => HOSTED_DATA.test(name as string)))
}
