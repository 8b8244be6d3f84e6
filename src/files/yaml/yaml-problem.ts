import type { YAMLException } from 'js-yaml'
import type { Place, Problem } from '../../domain/problem.ts'
import { clip, code } from '../../domain/text.ts'
import { tooDeep } from '../limit-problems.ts'
import type { PlaceAt } from '../text/line-index.ts'

const TEMPLATE_REMEDY = 'Put a value that starts with `{{`, or has `${…}` inside brackets, in quotes.'

const BY_REASON: [RegExp, string][] = [
  [/^tab characters/, 'Indent with spaces.'],
  [/escape sequence|hexadecimal/, 'Use single quotes around text with backslashes, such as a pattern or a path.'],
  [/quoted scalar/, 'Close the quote.'],
  [/within a flow collection/, 'Close the bracket.'],
  [/unidentified alias/, 'Define the anchor earlier in the same document. Put a value that starts with `*` in quotes.'],
  [/\btag\b/, 'Put a value that starts with `!` in quotes.'],
  [/non-printable|null byte/, 'Remove the control character, or write it as an escape inside double quotes.'],
  [/cannot merge/, '`<<` takes an alias of a mapping, or a list of them.'],
]

const BY_LINE: [RegExp, string][] = [
  [/^(?:<{7}|={7}|>{7})/, 'Resolve the merge conflict.'],
  [/^`{3}/, 'Remove the Markdown fence around the text.'],
  [/^ *\t/, 'Indent with spaces.'],
  [/^ *\u00a0/, 'The line is indented with non-breaking spaces: retype them.'],
  [/: +\{\{|[[{].*\$\{/, TEMPLATE_REMEDY],
  [/: +[^'"[{\s].*: |: +[@`%]/, 'Put the value in quotes: it holds a colon, or starts with a sign that YAML reserves.'],
]

export function bracketAsKey(place: Place): Problem {
  return {
    place,
    message: 'YAML reads this bracket as the start of a key, and a key must be text.',
    remedy: TEMPLATE_REMEDY,
  }
}

/** Text that is copied from a web page may have one, and then reads as a value where a key was meant. */
export function hardSpaceAfterKey(text: string, from: number, placeAt: PlaceAt): Problem | undefined {
  const key = /^[\w.-]+:(?=\u00a0)/.exec(text.slice(from, from + 80))?.[0]
  if (!key) return undefined
  return {
    place: placeAt(from + key.length),
    message: `A non-breaking space follows ${code(key)}, so YAML does not read it as a key.`,
    remedy: 'Retype the space, or put the whole text in quotes.',
  }
}

/** The parser's complaint, with the remedy for its usual cause. */
export function yamlProblem(error: YAMLException, text: string, placeAt: PlaceAt): Problem {
  const position = Math.max(0, Math.min(error.mark?.position ?? 0, text.length))
  const place = placeAt(position)
  if (error.reason.includes('maxDepth')) return tooDeep(place)

  const restOfLine = (from: number): string => /^.*/.exec(text.slice(from, from + 300))![0]
  // The parser stumbles over such a key on its own line, or on the next.
  for (const linesUp of [0, 1]) {
    const hardSpace = hardSpaceAfterKey(text, contentStart(text, position, linesUp), placeAt)
    if (hardSpace) return hardSpace
  }
  if (error.reason === 'duplicated mapping key') {
    const key = restOfLine(position).split(/["']?\s*:/)[0]!
    const remedy = 'Remove one, or join the two. Several cases in a file form a list, each starting with `- `.'
    return { place, message: `The key ${code(clip(key, 60))} is given twice.`, remedy }
  }
  const line = restOfLine(position - (place.column ?? 1) + 1)
  const remedy =
    BY_REASON.find(([pattern]) => pattern.test(error.reason))?.[1] ??
    BY_LINE.find(([pattern]) => pattern.test(line))?.[1] ??
    'Check the indentation, quotes and brackets here and on the line before.'
  return { place, message: `This is not valid YAML: ${clip(error.reason, 200)}.`, remedy }
}

/** Where a line at or above this position starts, past its indentation and dashes. */
function contentStart(text: string, position: number, linesUp: number): number {
  let at = text.lastIndexOf('\n', position - 1) + 1
  for (let line = 0; line < linesUp; line++) at = text.lastIndexOf('\n', at - 2) + 1
  while (text[at] === ' ' || text[at] === '-') at++
  return at
}
