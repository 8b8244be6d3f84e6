import { asText, isObject, type JsonObject, parseJson } from '../../../domain/json.ts'

const THINKING = /^\s*<(think|thinking)>[^]*?(?:<\/\1>|$)/i

/**
 * The last JSON object of an answer that has this key, with its keys in lower case. An object that only repeats the
 * `judged` text is passed over: a verdict planted there is not the model's. If the last one is broken, there is none.
 */
export function finalObject(answer: string, key: string, judged = ''): JsonObject | undefined {
  const planted = letters(judged)
  for (const span of objectSpans(answer.replace(THINKING, '')).toReversed()) {
    // Models often leave a line break unescaped.
    const parsed = parseJson(span.replaceAll(/[\n\r\t]/g, ' '))
    if (!isObject(parsed)) {
      if (span.toLowerCase().includes(key) && !planted.includes(letters(span))) return undefined
      continue
    }
    const entries = Object.entries(parsed).map(([name, value]) => [name.toLowerCase(), value] as const)
    const isEcho = entries.every(([name, value]) => planted.includes(letters(name + asText(value))))
    if (!isEcho && entries.some(([name]) => name === key)) return Object.fromEntries(entries)
  }
  return undefined
}

/** Without the quotes, escapes and spacing, which a model changes when it quotes. */
function letters(text: string): string {
  return text.toLowerCase().replaceAll(/\\+[nrt]|[^\p{L}\p{N}]/gu, '')
}

/** The outermost spans that start like a JSON object. One that is never closed runs to the end. */
function objectSpans(text: string): string[] {
  const spans: string[] = []
  const opening = /\{\s*"/g
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    opening.lastIndex = endOf(text, match.index)
    spans.push(text.slice(match.index, opening.lastIndex))
  }
  return spans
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
