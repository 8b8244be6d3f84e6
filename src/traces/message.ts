import { asText, isObject, parseJson, type Json, type JsonObject } from '../domain/json.ts'

/** A reply's shape is not understood. The run is an error, never an empty trace. */
export class ReplyError extends Error {}

export interface Call {
  id?: string
  name: string
  arguments: Json
}

/** One message of any provider's or framework's conversation. */
export type Message =
  | { role: 'system' | 'user'; text: string }
  | { role: 'assistant'; text: string; calls: Call[] }
  | { role: 'tool'; id?: string; name?: string; result?: Json; error?: Json }

/** Reads a message of one format, or returns `undefined` if it is of another. */
export type MessageReader = (message: JsonObject) => Message[] | undefined

const MOST_KEYS_SHOWN = 12

/** No word is cut, since half a secret would not be masked. */
export function notUnderstood(what: string, value: unknown): ReplyError {
  if (!isObject(value)) return new ReplyError(`${what} is not understood: it is ${typeOf(value)}.`)
  const keys = Object.keys(value)
  const shown = keys.slice(0, MOST_KEYS_SHOWN).join(', ') + (keys.length > MOST_KEYS_SHOWN ? ' and more' : '')
  const type = typeof value.type === 'string' ? `, of type ${value.type}` : ''
  return new ReplyError(`${what} is not understood: it is an object with the keys ${shown || '(none)'}${type}.`)
}

function typeOf(value: unknown): string {
  if (value === null || value === undefined) return 'empty'
  return Array.isArray(value) ? 'a list' : `a ${typeof value}`
}

const MAY_MATTER =
  /call|use$|invo[ck]|exec|action|command|^(name|arg.*|input|text|content|parts|data|kwargs|output|result)$/i

/** Providers add kinds of item all the time. One that is not known is passed over, unless it could be a call or the reply. */
export function isBystander(item: JsonObject): boolean {
  return typeof item.type === 'string' && ![item.type, ...Object.keys(item)].some((word) => MAY_MATTER.test(word))
}

export function textOrUndefined(value: Json | undefined): string | undefined {
  return typeof value === 'string' ? value : undefined
}

/** Arguments that are not valid JSON are the model's doing: they stay text, and match no expected argument. */
export function callOf(id: Json | undefined, name: Json | undefined, args: Json | undefined): Call {
  if (typeof name !== 'string' || name === '') throw new ReplyError('A tool call has no name.')
  const blank = args === undefined || args === null || (typeof args === 'string' && args.trim() === '')
  const parsed = typeof args === 'string' ? (parseJson(args) ?? args) : args
  return { id: textOrUndefined(id), name, arguments: blank ? {} : (parsed ?? {}) }
}

/** A tool's result: the text of its text blocks if that is all it has, and otherwise the value as it is. */
export function resultOf(content: Json | undefined): Json {
  if (!Array.isArray(content) || content.length === 0) return content ?? null
  const texts = content.map((block) =>
    isObject(block) && /^(input_|output_)?text$/.test(asText(block.type)) ? block.text : undefined,
  )
  return texts.every((text) => typeof text === 'string') ? texts.join('\n') : content
}

/** Whether a value in an `error` key says that something failed. */
export function isFailure(error: Json | undefined): error is Json {
  return error !== undefined && error !== null && error !== false && error !== ''
}
