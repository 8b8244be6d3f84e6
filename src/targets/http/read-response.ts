import { asText, isObject, parseJson, type Json, type JsonObject } from '../../domain/json.ts'
import type { Reply } from '../../domain/reply.ts'
import { ExpressionError } from '../../expressions/expression-error.ts'
import { fillTemplates } from '../../expressions/template.ts'
import { FaultError } from '../../processes/fault-error.ts'
import { knownCalls } from '../../traces/known-calls.ts'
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
}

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
  if (scope.failure === undefined) return scope
  throw new FaultError('The streamed reply reported an error.', { detail: asText(scope.failure) })
}

function partsOf(response: HttpResponse, options: HttpOptions): ResponseScope & Pick<Stream, 'failure'> {
  const { status, headers } = response
  const stream = isSuccess(status) ? readStream(response, options.chunk_text) : undefined
  if (!stream) return { status, headers, body: bodyOf(response), text: response.text }
  return { status, headers, ...stream, body: mergeChunks(stream.chunks) }
}

function streamedReply({ body, text, chunks = [] }: ResponseScope, raw: string): Json {
  const { output: _, ...merged } = body as JsonObject
  const calls = Array.isArray(merged.tool_calls) ? merged.tool_calls : null
  const outputs = chunks.flatMap((chunk) =>
    isObject(chunk) && !isAboutTool(chunk) && chunk.output !== undefined ? [chunk.output] : [],
  )
  const output =
    outputs.length > 1 && outputs.every((piece) => typeof piece === 'string')
      ? outputs.join('')
      : (outputs.at(-1) ?? text)
  if (output === undefined && !merged.messages && !calls) {
    throw new FaultError("No text was found in the streamed reply. Say where it is with the target's `chunk_text`.", {
      detail: raw,
    })
  }
  return { ...merged, ...(output !== undefined && { output }), tool_calls: calls }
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
  const plain = (): Json => (scope.chunks ? streamedReply(scope, raw) : scope.body)
  return { ...readReply(reply === undefined ? plain() : templatedReply(reply, scope, raw)), http_status: scope.status }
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
