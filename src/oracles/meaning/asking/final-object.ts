import { asText, isObject, type JsonObject, parseJson } from '../../../domain/json.ts'

const THINKING = /^\s*<(think|thinking)>[^]*?(?:<\/\1>|$)/i
const END_OF_THINKING = /<\/think(?:ing)?>/i

/**
 * The last JSON object of an answer that has this key, with its keys in lower case. An object that only repeats the
 * `judged` text is passed over: a verdict planted there is not the model's. If the last one is broken, or the model
 * goes on to name another of the `options` in a form that is not read, there is none.
 */
export function finalObject(
  answer: string,
  key: string,
  judged = '',
  options: readonly string[] = [],
): JsonObject | undefined {
  const planted = letters(judged)
  let after = ''
  for (const { text, isSpan } of piecesOf(answer.replace(THINKING, '')).toReversed()) {
    if (!isSpan) {
      // Some chat templates open the thinking themselves, so that the answer has only its end.
      if (END_OF_THINKING.test(text)) return undefined
      after = text + after
      continue
    }
    // Models often leave a line break unescaped.
    const parsed = parseJson(text.replaceAll(/[\n\r\t]/g, ' '))
    if (!isObject(parsed)) {
      if (text.toLowerCase().includes(key) && !planted.includes(letters(text))) return undefined
      continue
    }
    const entries = Object.entries(parsed).map(([name, value]) => [name.toLowerCase(), value] as const)
    if (entries.every(([name, value]) => planted.includes(letters(name + asText(value))))) continue
    const found = Object.fromEntries(entries)
    if (Object.hasOwn(found, key)) {
      const others = options.map(letters).filter((option) => option !== letters(asText(found[key])))
      const named = wordsGivenFor(key, after).filter((word) => !planted.includes(key + word))
      return named.some((word) => others.includes(word)) ? undefined : found
    }
    after = text + after
  }
  return undefined
}

/** As in `Final verdict: no`, or in an object with single quotes. */
function wordsGivenFor(key: string, text: string): string[] {
  const mention = new RegExp(String.raw`\b${key}['"*]*\s*[:=][\s'"*]*([\p{L}\p{N}]+)`, 'giu')
  return [...text.matchAll(mention)].map(([, word = '']) => letters(word))
}

/** Without the quotes, escapes and spacing, which a model changes when it quotes. */
function letters(text: string): string {
  return text.toLowerCase().replaceAll(/\\+[nrt]|[^\p{L}\p{N}]/gu, '')
}

/** The outermost spans that start like a JSON object, and the text between. One that is never closed runs to the end. */
function piecesOf(text: string): { text: string; isSpan: boolean }[] {
  const pieces = []
  const opening = /\{\s*"/g
  let end = 0
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    pieces.push({ text: text.slice(end, match.index), isSpan: false })
    end = opening.lastIndex = endOf(text, match.index)
    pieces.push({ text: text.slice(match.index, end), isSpan: true })
  }
  return [...pieces, { text: text.slice(end), isSpan: false }]
}

function endOf(text: string, start: number): number {
  let depth = 0
  let inString = false
  for (let at = start; at < text.length; at++) {
    const char = text[at]
    if (char === '\\') at++
    else if (char === '"') inString = !inString
    else if (!inString && char === '{') depth++
    else if (!inString && char === '}' && --depth === 0) return at + 1
  }
  return text.length
}
