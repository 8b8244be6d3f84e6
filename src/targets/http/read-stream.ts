import { createParser } from 'eventsource-parser'
import { asText, isObject, parseJson, type Json } from '../../domain/json.ts'
import { ExpressionError } from '../../expressions/expression-error.ts'
import { fillTemplates } from '../../expressions/template.ts'
import { valueAt } from '../../expressions/value-at.ts'
import { FaultError } from '../../processes/fault-error.ts'
import type { HttpResponse } from './transport.ts'

export interface Stream {
  chunks: Json[]
  /** The pieces of text joined, if any chunk had one. */
  text?: string
  /** The chunk that reports an error. */
  failure?: Json | undefined
}

interface Piece {
  chunk: Json
  event: string
}

/** Where OpenAI, Anthropic, Ollama, the Vercel AI SDK and most hand-written servers put a chunk's text. */
const TEXT_PATHS = [
  ['choices', 0, 'delta', 'content'],
  ['choices', 0, 'text'],
  ['delta', 'text'],
  ['delta', 'content'],
  ['delta'],
  ['message', 'content'],
  ['token', 'text'],
  ['token'],
  ['text'],
  ['content'],
  ['response'],
  ['answer'],
]
/** Kinds of chunk whose text is not the reply's, or repeats it. */
const NOT_REPLY_TEXT =
  /reason|think|tool|function|argument|done|complete|final|status|source|meta|(?<![a-z])(?:end|ping)/i

/** `end` is a word of `message_end` and `messageEnd`, and not of `append`. */
const isAside = (kind: string): boolean => NOT_REPLY_TEXT.test(kind.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' '))

function chunkOf(data: string): Json {
  return (/^\s*[[{"]/.test(data) ? parseJson(data) : undefined) ?? data
}

function eventPieces(text: string): Piece[] {
  const pieces: Piece[] = []
  const parser = createParser({
    onEvent: ({ data, event = 'message' }) => pieces.push({ chunk: chunkOf(data), event }),
  })
  parser.feed(`${text}\n\n`)
  return pieces.filter(({ chunk }) => chunk !== '[DONE]')
}

function linePieces(text: string): Piece[] {
  const lines = text.split('\n').filter((line) => line.trim() !== '')
  return lines.map((line) => {
    const chunk = parseJson(line)
    if (chunk === undefined) throw new FaultError('A line of the streamed reply is not JSON.', { detail: line })
    return { chunk, event: 'message' }
  })
}

function usualText({ chunk, event }: Piece): Json | undefined {
  if (isAside(event)) return undefined
  if (!isObject(chunk)) return typeof chunk === 'string' ? chunk : undefined
  if (isAside(asText(chunk.type ?? chunk.event))) return undefined
  return TEXT_PATHS.map((path) => valueAt(chunk, path)).find((value) => typeof value === 'string')
}

function templateText(template: string, piece: Piece): Json | undefined {
  try {
    return fillTemplates(template, piece) ?? undefined
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error
    // Streams mix chunks of several shapes.
    return undefined
  }
}

/** The `output` or `error` of such a chunk is the tool's, and not the reply's. */
export const isAboutTool = (chunk: Json): boolean => isObject(chunk) && /tool/i.test(asText(chunk.type))

const isFailure = ({ chunk, event }: Piece): boolean =>
  event === 'error' ||
  (isObject(chunk) && (Boolean(chunk.error) || chunk.type === 'error' || chunk.type === 'response.failed'))

/** The chunks of server-sent events or of JSON lines, or `undefined` if the response is neither. */
export function readStream({ headers, text }: HttpResponse, template: string | undefined): Stream | undefined {
  const type = headers['content-type'] ?? ''
  const isEvents = /event-stream/i.test(type)
  if (!isEvents && !/ndjson|jsonl|json-?lines/i.test(type) && (template === undefined || !/^\s*\{/.test(text)))
    return undefined
  const pieces = isEvents ? eventPieces(text) : linePieces(text)
  const failure = pieces.find((piece) => isFailure(piece) && !isAboutTool(piece.chunk))
  const texts = pieces
    .map((piece) => (template === undefined ? usualText(piece) : templateText(template, piece)))
    .filter((piece) => piece !== undefined)
  return {
    chunks: pieces.map(({ chunk }) => chunk),
    text: texts.length > 0 ? texts.map(asText).join('') : undefined,
    failure: failure?.chunk,
  }
}
