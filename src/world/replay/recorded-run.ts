import { asText, canonicalJson, isObject, type Json } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'
import { isTransient, type Exchange } from '../gateway/exchange.ts'
import { protocolOf } from '../gateway/protocols/list.ts'
import type { MadeCall } from '../tools/tool-desk.ts'
import { TOOL_ERROR_CODES } from '../tools/tool-error.ts'
import { embeddedJson, mapTexts, type Replace } from './map-texts.ts'
import { mapResponse, toRecorded } from './recorded-response.ts'
import type { RecordedCall, RecordedExchange } from './recording.ts'

/** The exchanges, redacted. A provider's passing fault that the application's retry mended is not worth replaying. */
export function recordedExchanges(exchanges: Exchange[], redact: Replace): RecordedExchange[] {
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
      request: mapTexts(request, redact),
      response: mapResponse(toRecorded(response), protocolOf(exchange), redact),
    }
  })
}

/** The calls of a trace whose outcome is known, redacted: the simulated ones, and the application's own. */
export function recordedCalls(trace: ToolCall[], made: MadeCall[], redact: Replace): RecordedCall[] {
  const simulated = new Map(made.map((entry) => [entry.call, entry]))
  return trace.flatMap((call): RecordedCall[] => {
    const { name, result, error } = call
    const head = { name, arguments: mapTexts(call.arguments, redact) }
    if (error !== undefined) return [{ ...head, error: errorOf(error, redact) }]
    if (result === undefined) return []
    // A conversation holds a result as text, where the tool gave a value.
    const value = typeof result === 'string' && !simulated.has(call) ? (embeddedJson(result) ?? result) : result
    return [{ ...head, result: mapTexts(value, redact), malformed: simulated.get(call)?.malformed }]
  })
}

function errorOf(error: Json, redact: Replace): RecordedCall['error'] {
  const fields = isObject(error) ? error : {}
  const code = TOOL_ERROR_CODES.find((known) => known === fields.code) ?? 'error'
  return { code, message: redact(asText(fields.message ?? error)) }
}
