import { type JSONVisitor, printParseErrorCode, visit } from 'jsonc-parser'
import { LIMITS } from '../../domain/limits.ts'
import { UsageError } from '../../domain/problem.ts'
import { clip, code } from '../../domain/text.ts'
import { tooDeep } from '../limit-problems.ts'
import type { Branches } from '../outline.ts'
import type { PlaceAt } from '../text/line-index.ts'

const REMEDIES: [RegExp, string][] = [
  [/^$/, 'The text may have been cut short: complete it.'],
  [/^`{3}/, 'Remove the Markdown fence around the text.'],
  [/^[\]}]/, 'Remove the comma before it, or match the brackets.'],
  [/^(?:\/[/*]|#)/, 'JSON has no comments: remove it, or use a YAML file.'],
  [/^['“”‘’]/, 'Use straight double quotes.'],
  [/^(?:-?Infinity|NaN|None|True|False|undefined)\b/, 'JSON knows only `true`, `false`, `null` and finite numbers.'],
]

const KEY: [string, string] = ['expected a key', 'Put the key in double quotes.']
const VALUE: [string, string] = ['expected a value', 'Put text in double quotes.']
const UNCLOSED: [string, string] = [
  'a string has a line break or control character, or no closing quote',
  'Close the quote, and write a line break as `\\n`.',
]
const ESCAPE: [string, string] = ['a string has an unknown escape', 'Write a backslash as `\\\\`.']
const MISTAKES: Record<string, [problem: string, remedy: string]> = {
  PropertyNameExpected: KEY,
  ColonExpected: ['expected a colon', 'Add the colon after the key.'],
  CommaExpected: ['expected a comma or a closing bracket', 'Add the comma, or escape a quote in the text.'],
  CloseBraceExpected: ['expected a comma or `}`', 'Match the brackets.'],
  CloseBracketExpected: ['expected a comma or `]`', 'Match the brackets.'],
  UnexpectedEndOfString: UNCLOSED,
  InvalidCharacter: UNCLOSED,
  InvalidEscapeCharacter: ESCAPE,
  InvalidUnicode: ESCAPE,
}

/** Stops the parser at the end of the first value. */
const DONE = new Error('done')

/**
 * Checks the JSON value at `start` and returns the offset after it. `JSON.parse` names no place for some mistakes, has
 * no limit on depth, and drops the first of two equal keys. The value's own keys or items are put in `branches`.
 */
export function scanJson(text: string, start: number, placeAt: PlaceAt, branches?: Branches): number {
  const open: (Set<string> | undefined)[] = []
  let key: { name: string; offset: number } | undefined
  let end = text.length

  function begin(at: number): void {
    const node = start + at
    if (open.length === 1)
      branches?.set(open[0] ? key!.name : branches.size, { offset: open[0] ? key!.offset : node, node })
  }
  function enter(at: number, keys?: Set<string>): void {
    begin(at)
    if (open.push(keys) > LIMITS.depth) throw new UsageError(tooDeep(placeAt(start + at)))
  }
  function finish(at: number, length: number): void {
    end = start + at + length
    if (open.length === 0) throw DONE
  }
  function leave(at: number, length: number): void {
    // The parser tells of the end of a list before it tells that the bracket is missing.
    if (text[start + at] !== (open.pop() ? '}' : ']')) refuse('CommaExpected', at)
    finish(at, length)
  }
  function refuse(mistake: string, at: number): never {
    const found = /^[^\r\n]*/.exec(text.slice(start + at, start + at + 21))![0]
    const [problem, remedy] =
      MISTAKES[mistake] ??
      (open.at(-1) && /[{,]\s*$/.test(text.slice(Math.max(start, start + at - 200), start + at)) ? KEY : VALUE)
    const shown = start + at >= text.length ? 'the end' : code(clip(found, 20))
    throw new UsageError({
      place: placeAt(start + at),
      message: `This is not valid JSON: ${problem}${problem.startsWith('expected') ? `, found ${shown}` : ''}.`,
      remedy: REMEDIES.find(([pattern]) => pattern.test(found))?.[1] ?? remedy,
    })
  }

  const visitor: JSONVisitor = {
    onObjectBegin: (at) => enter(at, new Set()),
    onArrayBegin: (at) => enter(at),
    onObjectEnd: leave,
    onArrayEnd: leave,
    onLiteralValue(_, at, length) {
      begin(at)
      finish(at, length)
    },
    onObjectProperty(name, at) {
      key = { name, offset: start + at }
      if (open.at(-1)!.has(name)) {
        const message = `The key ${code(clip(name, 60))} is given twice.`
        throw new UsageError({ place: placeAt(key.offset), message, remedy: 'Remove one, or join the two.' })
      }
      open.at(-1)!.add(name)
    },
    onError: (error, at) => refuse(printParseErrorCode(error), at),
  }
  try {
    visit(text.slice(start), visitor, { disallowComments: true })
  } catch (error) {
    if (error !== DONE) throw error
  }
  return end
}
