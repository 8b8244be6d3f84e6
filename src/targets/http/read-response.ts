import { asText, isObject, parseJson, type Json, type JsonObject } from '../../domain/json.ts'
import type { Reply } from '../../domain/reply.ts'
import { code } from '../../domain/text.ts'
import { ExpressionError } from '../../expressions/expression-error.ts'
import { fillTemplates } from '../../expressions/template.ts'
import { retryAfterMsOf, transientOf } from '../../models/transient.ts'
import { FaultError } from '../../processes/fault-error.ts'
import { objectsIn } from '../../traces/json-parts.ts'
import { knownCalls } from '../../traces/known-calls.ts'
import { isFailure } from '../../traces/message.ts'
import { readReply } from '../../traces/read-reply.ts'
import { fillOption } from '../request-scope.ts'
import { mergeChunks } from './merge-chunks.ts'
import type { HttpOptions } from './options.ts'
import { isAboutTool, readStream, type Stream } from './read-stream.ts'
import type { HttpResponse } from './transport.ts'

/** A response as templates see it. */
export interface ResponseScope {
  status: number
  headers: Record<string, string>
  /** Parsed if it is JSON. Of a stream: its chunks, merged. */
  body: Json
  /** Of a stream: its pieces of text, joined. */
  text?: string | undefined
  chunks?: Json[]
  finishReasons?: string[]
}

const TRANSIENT_STATUSES = new Set([429, 502, 503, 504])
const ERROR_KEY =
  /^(error.*|code|status.*|message|msg|details?|title|instance|type|ok|success|object|path|headers|stack.*|timestamp|(request|trace).?id)$/i
const UNKNOWN_PROTOCOL = /grpc|proto|msgpack|cbor|eventstream|connect\+|x-component|^(multipart|image|audio|video)\//i

export const isSuccess = (status: number): boolean => status >= 200 && status < 300

function bodyOf({ headers, text, status }: HttpResponse): Json {
  const isJson = /[/+]json\b/i.test(headers['content-type'] ?? '')
  const parsed = isJson || /^\s*[[{]/.test(text) ? parseJson(text) : undefined
  if (parsed !== undefined) return parsed
  if (isJson && text !== '' && isSuccess(status))
    throw new FaultError('The response says that it is JSON, and is not.', { detail: text })
  return text
}

export function responseScope(response: HttpResponse, options: HttpOptions): ResponseScope {
  const scope = partsOf(response, options)
  if (scope.failure !== undefined) {
    const kind = transientOf(scope.failure) ? 'transient' : 'crash'
    throw new FaultError('The streamed reply reported an error.', { kind, detail: asText(scope.failure) })
  }
  if (scope.isCutOff)
    throw new FaultError('The stream ended before the reply did.', { detail: response.text.slice(-2000) })
  return scope
}

/** What a response with a status of success is, if it is not the application's answer. Forbidden content is absent from all of them. */
function whyNoReply({ headers, body }: ResponseScope, raw: string): string | undefined {
  const type = headers['content-type'] ?? ''
  if (/^(null|\{\s*\})?$/.test(raw.trim())) return 'is empty'
  if (/^\s*(<!--[^]*?-->\s*)*<(!doctype html|html|head|body|title|meta|script|form)\b/i.test(raw))
    return 'is a web page, such as one for signing in'
  if (UNKNOWN_PROTOCOL.test(type) || raw.includes('\0'))
    return `is of a type that Passband does not read: ${code(type)}`
  const isXmlError = /^\s*(<\?xml[^>]*>\s*)?<Error(Response)?[\s>]/.test(raw)
  return isXmlError || isLoneError(Array.isArray(body) && body.length === 1 ? body[0] : body)
    ? 'holds only an error'
    : undefined
}

function isLoneError(body: Json | undefined): boolean {
  if (!isObject(body)) return false
  const status = body.status ?? body.status_code ?? body.statusCode ?? body.code
  const saysError =
    isFailure(body.error ?? body.errorMessage) ||
    objectsIn(body.errors).length > 0 ||
    ((body.success ?? body.ok) === false && typeof (body.message ?? body.msg) === 'string') ||
    status === 'error' ||
    // FastAPI and Django REST framework word every error so.
    (typeof body.detail === 'string' && Object.keys(body).length === 1) ||
    (typeof status === 'number' && status >= 400 && status < 600)
  return saysError && Object.entries(body).every(([key, value]) => value === null || ERROR_KEY.test(key))
}

function partsOf(response: HttpResponse, options: HttpOptions): ResponseScope & Partial<Stream> {
  const { status, headers } = response
  const stream = isSuccess(status) ? readStream(response, options.chunk_text) : undefined
  if (!stream) return { status, headers, body: bodyOf(response), text: response.text }
  return { status, headers, ...stream, body: mergeChunks(stream.chunks) }
}

function streamedReply({ body, text, chunks = [], finishReasons = [] }: ResponseScope, raw: string): Json {
  const { output: _, ...merged } = body as JsonObject
  const calls = Array.isArray(merged.tool_calls) ? merged.tool_calls : null
  const outputs = chunks.flatMap((chunk) =>
    isObject(chunk) && !isAboutTool(chunk) && chunk.output !== undefined ? [chunk.output] : [],
  )
  const output =
    outputs.length > 1 && outputs.every((piece) => typeof piece === 'string')
      ? outputs.join('')
      : (outputs.at(-1) ?? text)
  if (output === undefined && !merged.messages && !calls && finishReasons.length === 0) {
    throw new FaultError("No text was found in the streamed reply. Say where it is with the target's `chunk_text`.", {
      detail: raw,
    })
  }
  const told = finishReasons.length > 0 && { finish_reasons: finishReasons }
  return { ...told, ...merged, ...(output !== undefined && { output }), tool_calls: calls }
}

/** A part whose field this response lacks is evidence that is missing, which no check takes for a pass. */
function filledParts(parts: JsonObject, scope: object): JsonObject {
  const filled: JsonObject = {}
  for (const [key, template] of Object.entries(parts)) {
    try {
      filled[key] = fillTemplates(template, scope)
    } catch (error) {
      if (!(error instanceof ExpressionError && error.missing)) fillOption('reply', template, scope)
    }
  }
  return filled
}

function templatedReply(template: NonNullable<HttpOptions['reply']>, scope: ResponseScope, raw: string): Json {
  const { output, ...others } = typeof template === 'string' ? { output: template } : template
  const parts = { tool_calls: null, ...filledParts(others, scope) }
  if (output === undefined) return parts
  // The body of a refusal seldom has the shape of an answer.
  if (!isSuccess(scope.status)) return { ...parts, output: scope.body, ...filledParts({ output }, scope) }
  const value = fillOption('reply', output, scope, raw)
  return typeof template === 'string' ? value : { ...parts, output: value }
}

/** `scope` also has the request's names if there is a `reply` template. */
export function replyOf(scope: ResponseScope, raw: string, { reply }: HttpOptions): Reply {
  const flaw = reply === undefined && !scope.chunks && isSuccess(scope.status) ? whyNoReply(scope, raw) : undefined
  if (flaw) {
    const kind = transientOf(scope.body) ? 'transient' : 'crash'
    const message = `The response ${flaw}. If that really is the application's answer, say so with an \`http\` target's \`reply\`.`
    throw new FaultError(message, { kind, detail: raw })
  }
  const plain = (): Json => (scope.chunks ? streamedReply(scope, raw) : scope.body)
  return { ...readReply(reply === undefined ? plain() : templatedReply(reply, scope, raw)), http_status: scope.status }
}

/** A status outside 2xx is a fault, unless the suite says that it is a reply. */
export function statusFault({ status, headers, text }: HttpResponse, who: string, log?: string): FaultError {
  const moved = headers.location ? `, a redirect to ${code(headers.location)}. Use that as \`url\`` : ''
  return new FaultError(`${who} answered ${status}${moved}.`, {
    kind: TRANSIENT_STATUSES.has(status) ? 'transient' : 'crash',
    status,
    retryAfterMs: retryAfterMsOf(headers),
    detail: [text, log].filter(Boolean).join('\n\n'),
  })
}

/** What is known from a response that ends the attempt: its status, and the calls that it reports. */
export function partialReplyOf(response: HttpResponse, request: object, options: HttpOptions): Reply {
  const { status, text } = response
  const { reply } = options
  try {
    const scope = { ...request, ...partsOf(response, options) }
    const plain = (): Json => (scope.chunks ? streamedReply(scope, text) : scope.body)
    const templated = (): Json =>
      typeof reply === 'string' ? fillOption('reply', reply, scope) : filledParts(reply as JsonObject, scope)
    return { ...knownCalls(reply === undefined ? plain() : templated()), http_status: status }
  } catch (error) {
    if (error instanceof FaultError) return { http_status: status }
    throw error
  }
}
