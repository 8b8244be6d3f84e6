import { LIMITS } from '../../domain/limits.ts'
import { UsageError } from '../../domain/problem.ts'
import { clip, code } from '../../domain/text.ts'
import { tooDeep } from '../limit-problems.ts'
import type { Branches } from '../outline.ts'
import type { PlaceAt } from '../text/line-index.ts'
import { closingQuote, skipSpace, stringBetween } from './json-tokens.ts'

const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?![\w.])|(?:true|false|null)\b/y

const REMEDIES: [RegExp, string][] = [
  [/^$/, 'The text may have been cut short: complete it.'],
  [/^`{3}/, 'Remove the Markdown fence around the text.'],
  [/^[\]}]/, 'Remove the comma before it, or match the brackets.'],
  [/^(?:\/[/*]|#)/, 'JSON has no comments: remove it, or use a YAML file.'],
  [/^['“”‘’]/, 'Use straight double quotes.'],
  [/^(?:-?Infinity|NaN|None|True|False|undefined)\b/, 'JSON knows only `true`, `false`, `null` and finite numbers.'],
]

/**
 * Checks the JSON value at `start` and returns the offset after it. `JSON.parse` cannot do this job: it names no place
 * for some mistakes, has no limit on depth, and silently drops the first of two equal keys.
 * If `branches` is given, the value's own keys or items are put in it.
 */
export function scanJson(text: string, start: number, placeAt: PlaceAt, branches?: Branches): number {
  function refuse(at: number, wanted: string, remedy: string): never {
    const found = /^[^\r\n]*/.exec(text.slice(at, at + 21))![0]
    const shown = at >= text.length ? 'the end' : code(clip(found, 20))
    throw new UsageError({
      place: placeAt(at),
      message: `This is not valid JSON: expected ${wanted}, found ${shown}.`,
      remedy: REMEDIES.find(([pattern]) => pattern.test(found))?.[1] ?? remedy,
    })
  }

  function string(at: number): number {
    const end = closingQuote(text, at)
    if (text[end] === '"') return end + 1
    const [problem, remedy] =
      text[end] === '\\'
        ? ['an unknown escape', 'Write a backslash as `\\\\`.']
        : [
            'a line break or control character, or no closing quote',
            'Close the quote, and write a line break as `\\n`.',
          ]
    throw new UsageError({ place: placeAt(end), message: `This is not valid JSON: a string has ${problem}.`, remedy })
  }

  /** Passes a key and its colon. */
  function key(at: number, seen: Set<string>, into?: Branches): number {
    if (text[at] !== '"') refuse(at, 'a key', 'Put the key in double quotes.')
    const end = string(at)
    const name = stringBetween(text, at, end - 1)
    if (seen.has(name)) {
      const message = `The key ${code(clip(name, 60))} is given twice.`
      throw new UsageError({ place: placeAt(at), message, remedy: 'Remove one, or join the two.' })
    }
    seen.add(name)
    const colon = skipSpace(text, end)
    if (text[colon] !== ':') refuse(colon, 'a colon', 'Add the colon after the key.')
    const node = skipSpace(text, colon + 1)
    into?.set(name, { offset: at, node })
    return node
  }

  function collection(opening: number, depth: number, into?: Branches): number {
    if (depth > LIMITS.depth) throw new UsageError(tooDeep(placeAt(opening)))
    const keys = text[opening] === '{' ? new Set<string>() : undefined
    const closer = keys ? '}' : ']'
    let at = skipSpace(text, opening + 1)
    if (text[at] === closer) return at + 1
    for (;;) {
      if (keys) at = key(at, keys, into)
      else into?.set(into.size, { offset: at, node: at })
      at = skipSpace(text, value(at, depth))
      if (text[at] === closer) return at + 1
      if (text[at] !== ',') refuse(at, `a comma or ${code(closer)}`, 'Add the comma, or escape a quote in the text.')
      at = skipSpace(text, at + 1)
    }
  }

  function value(at: number, depth: number, into?: Branches): number {
    if (text[at] === '"') return string(at)
    if (text[at] === '{' || text[at] === '[') return collection(at, depth + 1, into)
    LITERAL.lastIndex = at
    return LITERAL.test(text) ? LITERAL.lastIndex : refuse(at, 'a value', 'Put text in double quotes.')
  }

  return value(start, 0, branches)
}
