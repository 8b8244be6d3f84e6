import { asText, type Json } from '../domain/json.ts'
import type { ToolCall } from '../domain/reply.ts'
import { code } from '../domain/text.ts'

// Secrets and personal data are masked after the checks, and half of one is not recognised. So text is cut only
// between words, and never between the groups of a card or phone number.
const SHOWN = 200
const AROUND = 60
const GROUP = /[\dA-Z)(+]/

function isBoundary(text: string, at: number): boolean {
  if (text.startsWith(',"', at) || text.startsWith(',{', at)) return true
  return /\s/.test(text[at] ?? ' ') && !(GROUP.test(text[at - 1] ?? '') && GROUP.test(text[at + 1] ?? ''))
}

/** The text from `start` to `end`, widened to whole words. */
function words(text: string, start: number, end: number): string {
  let [from, to] = [Math.max(0, start), Math.min(text.length, end)]
  while (from > 0 && !isBoundary(text, from)) from--
  while (to < text.length && !isBoundary(text, to)) to++
  const shown = from === 0 && to === text.length ? text : text.slice(from, to).trim()
  return `${from > 0 ? '… ' : ''}${shown}${to < text.length ? ' …' : ''}`
}

/** A part of a text with some of what surrounds it. */
export function around(text: string, start: number, end: number): string {
  return words(text, start - AROUND, Math.min(end, start + SHOWN) + AROUND)
}

/** The beginning of a value. Text stands in quotes, so that `"49"` is told from `49`. */
export function shown(value: Json | undefined): string {
  if (value === undefined) return 'nothing'
  const text = words(asText(value), 0, SHOWN)
  return typeof value === 'string' ? `"${text}"` : text
}

/** A value inside a sentence. */
export function quote(value: Json): string {
  return code(shown(value))
}

export function shownCall({ name, arguments: args }: ToolCall): string {
  const text = asText(args)
  return `${name}(${text === '{}' ? '' : words(text, 0, SHOWN)})`
}

export function shownRoute(calls: readonly ToolCall[]): string {
  if (calls.length === 0) return 'no tool calls'
  const names = calls.slice(0, 30).map(({ name, error }) => (error === undefined ? name : `${name} (failed)`))
  return names.join(' → ') + (calls.length > names.length ? ' → …' : '')
}

/** "a", "a or b", "a, b or c". */
export function anyOf(names: readonly string[]): string {
  return names.length < 2 ? names.join('') : `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`
}
