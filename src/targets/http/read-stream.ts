import { createParser } from 'eventsource-parser'
import { asText, isObject, parseJson, type Json, type JsonObject } from '../../domain/json.ts'
import { ExpressionError } from '../../expressions/expression-error.ts'
import { fillTemplates } from '../../expressions/template.ts'
import { valueAt } from '../../expressions/value-at.ts'
import { FaultError } from '../../processes/fault-error.ts'
import { objectIn, objectsIn, textIn } from '../../traces/json-parts.ts'
import type { HttpResponse } from './transport.ts'

export interface Stream {
  chunks: Json[]
  /** The pieces of text joined, if any chunk had one. */
  text?: string
  /** The chunk that reports an error. */
  failure?: Json | undefined
  /** It is of a known protocol and lacks that protocol's end, or it ends inside a chunk. */
  isCutOff: boolean
  finishReasons: string[]
}

interface Piece {
  chunk: Json
  event: string
}

/** Where OpenAI, Anthropic, Ollama, the Vercel AI SDK and most hand-written servers put a chunk's text. */
const TEXT_PATHS = [
  ['choices', 0, 'delta', 'content'],
  ['choices', 0, 'delta', 'refusal'],
  ['choices', 0, 'text'],
  ['candidates', 0, 'content', 'parts', 0, 'text'],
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
const EVENTS = /^(?:(?::|event:|id:|retry:).*\r?\n+)*data:.*\r?\n\r?\n/
const DATA_STREAM = /^(?:0:".*"|[289f]:[[{].*[\]}])\r?\n(?:[\da-k]:["[{]|$)/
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
  return pieces
}

/** The AI SDK's data stream, from before version 5, as the chunks of its successor. */
function dataStreamPieces(text: string): Piece[] {
  return text.split('\n').flatMap((line): Piece[] => {
    if (line.trim() === '') return []
    const value = parseJson(line.slice(2))
    if (value === undefined) throw new FaultError('A line of the streamed reply is cut off.', { detail: line })
    const { args: input = null, result: output = null, ...fields } = objectIn(value)
    const chunks: Record<string, Json> = {
      0: { type: 'text-delta', delta: value },
      3: { type: 'error', errorText: value },
      9: { ...fields, type: 'tool-input-available', input },
      a: { ...fields, type: 'tool-output-available', output },
      d: { ...fields, type: 'finish' },
      e: { ...fields, type: 'finish' },
    }
    return [{ chunk: chunks[line.charAt(0)] ?? { type: 'metadata', data: value }, event: 'message' }]
  })
}

/** For each known protocol: which chunks are its own, and whether the last of them ends a response. */
const ENDINGS: Record<'isOwn' | 'ends', (chunk: JsonObject) => unknown>[] = [
  { isOwn: ({ choices }) => objectsIn(choices)[0], ends: (chunk) => finishReasonIn(chunk) },
  { isOwn: ({ candidates }) => objectsIn(candidates)[0], ends: (chunk) => finishReasonIn(chunk) },
  { isOwn: ({ done, model }) => typeof done === 'boolean' && model, ends: ({ done }) => done },
  {
    isOwn: ({ type }) =>
      /^(message_(start|stop)|response\.\w.*|text-delta|tool-input-available|finish)$/.test(textIn(type)),
    ends: ({ type }) => /^(message_stop|response\.(completed|incomplete)|finish)$/.test(textIn(type)),
  },
]

function finishReasonIn(chunk: JsonObject): string {
  const paths = [
    ['choices', 0, 'finish_reason'],
    ['candidates', 0, 'finishReason'],
    ['delta', 'stop_reason'],
    ['response', 'incomplete_details', 'reason'],
    ['done_reason'],
    ['finishReason'],
  ]
  return paths.map((path) => textIn(valueAt(chunk, path))).find(Boolean) ?? ''
}

function isCutOff(all: Json[], text: string): boolean {
  const last = all.at(-1)
  if (last === '[DONE]') return false
  if (typeof last === 'string' && /^\s*\{/.test(last) && !/\n\r?\n$/.test(text)) return true
  const chunks = objectsIn(all)
  return ENDINGS.some(({ isOwn, ends }) => {
    // Azure follows the last chunk with its filter's findings.
    const own = chunks.findLast((chunk) => isOwn(chunk) && (ends(chunk) || !isBlank(chunk)))
    return own !== undefined && !ends(own)
  })
}

function isBlank({ choices }: JsonObject): boolean {
  const [choice] = objectsIn(choices)
  return choice !== undefined && !choice.text && !Object.values(objectIn(choice.delta)).some(Boolean)
}

/** Whether a text is really a stream, whatever type it was given. */
export function looksStreamed(text: string): boolean {
  return EVENTS.test(text) || DATA_STREAM.test(text)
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
  const texts = TEXT_PATHS.map((path) => valueAt(chunk, path)).filter((value) => typeof value === 'string')
  return texts.find(Boolean) ?? texts[0]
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

/** The chunks of server-sent events, of JSON lines or of a data stream, or `undefined` if the response is none of them. */
export function readStream({ headers, text }: HttpResponse, template: string | undefined): Stream | undefined {
  const type = headers['content-type'] ?? ''
  const isEvents = /event-stream/i.test(type) || EVENTS.test(text)
  const isData = !isEvents && ('x-vercel-ai-data-stream' in headers || DATA_STREAM.test(text))
  const isLines = /ndjson|jsonl|json-?lines/i.test(type) || (template !== undefined && /^\s*\{/.test(text))
  if (!isEvents && !isData && !isLines) return undefined
  const all = isEvents ? eventPieces(text) : isData ? dataStreamPieces(text) : linePieces(text)
  const pieces = all.filter(({ chunk }) => chunk !== '[DONE]')
  const failure = pieces.find((piece) => isFailure(piece) && !isAboutTool(piece.chunk))
  const texts = pieces
    .map((piece) => (template === undefined ? usualText(piece) : templateText(template, piece)))
    .filter((piece) => piece !== undefined)
  return {
    chunks: pieces.map(({ chunk }) => chunk),
    text: texts.length > 0 ? texts.map(asText).join('') : undefined,
    failure: failure?.chunk,
    isCutOff: isCutOff(
      all.map(({ chunk }) => chunk),
      text,
    ),
    finishReasons: objectsIn(pieces.map(({ chunk }) => chunk))
      .map(finishReasonIn)
      .filter(Boolean),
  }
}
