import { asText, canonicalJson, embeddedJson, isObject, type Json } from '../../domain/json.ts'
import type { Reply, ToolCall } from '../../domain/reply.ts'
import type { Document, Request } from '../../domain/request.ts'
import type { Run } from '../../domain/run.ts'
import type { Replace } from '../../redaction/map-texts.ts'
import { isTransient, type Exchange } from '../gateway/exchange.ts'
import type { Gateway } from '../gateway/gateway.ts'
import { protocolOf } from '../gateway/protocols/list.ts'
import type { SharedWorld } from '../stage.ts'
import type { MadeCall } from '../tools/tool-desk.ts'
import { TOOL_ERROR_CODES } from '../tools/tool-error.ts'
import type { Attempt } from '../world-types.ts'
import { mapOpened } from './embedded-json.ts'
import { mapResponse, toRecorded } from './recorded-response.ts'
import type { RecordedCall, RecordedExchange } from './recording.ts'

const KEY_REFUSED = new Set<number | undefined>([401, 403])

/** Makes the recording of one attempt. */
export class Recorder {
  /** It stands still, so that a replay can be told the same time. */
  readonly clock: string
  readonly #job: SharedWorld
  readonly #attempt: Attempt
  readonly #trace: ToolCall[] = []
  readonly #contexts: (Document[] | null)[] = []
  #session?: string

  constructor(job: SharedWorld, attempt: Attempt) {
    this.#job = job
    this.#attempt = attempt
    this.clock = attempt.case.environment.clock ?? job.host.now().toISOString()
  }

  request(request: Request): Request {
    this.#session = request.session
    return { ...request, environment: { ...request.environment, clock: this.clock, mode: 'live' } }
  }

  addTurn(turn: number, reply: Reply): void {
    this.#trace.push(...(reply.tool_calls ?? []))
    this.#contexts[turn - 1] ??= reply.context ?? null
  }

  finish(run: Run, gateway: Gateway, made: MadeCall[]): void {
    const { notices, recordings, redactor } = this.#job
    const { case: testCase, seed } = this.#attempt
    if (!isWorthKeeping(run, gateway.exchanges, made)) return notices.add('not_recorded', testCase.id)
    const redact = (text: string): string => {
      if (redactor.mask(text) !== text) notices.add('recording_masked', testCase.id)
      return redactor.text(gateway.withoutKeys(text))
    }
    recordings.add(testCase, {
      run: run.run,
      seed,
      clock: this.clock,
      session: this.#session && redact(this.#session),
      contexts: mapOpened(this.#contexts, redact) as (Document[] | null)[],
      fingerprint: redactor.value(run.fingerprint ?? {}),
      tool_calls: recordedCalls(this.#trace, made, redact),
      exchanges: recordedExchanges(gateway.exchanges, redact),
    })
  }
}

/** A crash is what one most wants to replay. But a job without a good key must not replace a good recording. */
function isWorthKeeping({ error }: Run, exchanges: Exchange[], made: MadeCall[]): boolean {
  const last = exchanges.at(-1)
  if (last && (isTransient(last) || KEY_REFUSED.has(last.response?.status))) return false
  return !error || (error.kind === 'crash' && exchanges.length + made.length > 0)
}

/** The exchanges, redacted. A provider's passing fault that the application's retry mended is not worth replaying. */
function recordedExchanges(exchanges: Exchange[], redact: Replace): RecordedExchange[] {
  const mended = (exchange: Exchange, index: number): boolean =>
    isTransient(exchange) &&
    exchanges.slice(index + 1).some((later) => canonicalJson(later.request) === canonicalJson(exchange.request))
  return exchanges.flatMap((exchange, index) => {
    const { turn, method, path, request, response } = exchange
    if (!response || mended(exchange, index)) return []
    return {
      turn,
      method,
      path: redact(path),
      request: mapOpened(request, redact),
      response: mapResponse(toRecorded(response), protocolOf(exchange), redact),
    }
  })
}

/** The calls of a trace whose outcome is known, redacted: the simulated ones, and the application's own. */
function recordedCalls(trace: ToolCall[], made: MadeCall[], redact: Replace): RecordedCall[] {
  const simulated = new Map(made.map((entry) => [entry.call, entry]))
  return trace.flatMap((call): RecordedCall[] => {
    const { name, result, error } = call
    const head = { name, arguments: mapOpened(call.arguments, redact) }
    if (error !== undefined) return [{ ...head, error: errorOf(error, redact) }]
    if (result === undefined) return []
    // A conversation holds a result as text, where the tool gave a value.
    const value = typeof result === 'string' && !simulated.has(call) ? (embeddedJson(result) ?? result) : result
    return [{ ...head, result: mapOpened(value, redact), malformed: simulated.get(call)?.malformed }]
  })
}

function errorOf(error: Json, redact: Replace): RecordedCall['error'] {
  const fields = isObject(error) ? error : {}
  const code = TOOL_ERROR_CODES.find((known) => known === fields.code) ?? 'error'
  return { code, message: redact(asText(fields.message ?? error)) }
}
