import { asText, isObject, type Json } from '../domain/json.ts'
import { mapStrings } from '../domain/map-strings.ts'
import type { Issue } from '../domain/problem.ts'
import { compileExpression, evaluate, expressionIssues } from './expression.ts'

export interface Template {
  /** Where the text that holds it stands in the value. */
  path: Issue['path']
  source: string
}

type Part = string | { source: string }

const QUOTED_OR_BRACE = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[{}]/gs

/** Where the template that opens before `from` closes. Braces in quotes, and those of a map, do not close it. */
function closeOf(text: string, from: number): number | undefined {
  let depth = 0
  for (const { 0: token, index } of text.slice(from).matchAll(QUOTED_OR_BRACE)) {
    if (token === '{') depth++
    else if (token === '}' && depth > 0) depth--
    else if (token === '}') return text[from + index + 1] === '}' ? from + index : undefined
  }
  return undefined
}

/** A `{{` that is never closed is plain text. */
function partsOf(text: string): Part[] {
  const parts: Part[] = []
  let done = 0
  let open = text.indexOf('{{')
  while (open !== -1 && text.includes('}}', open)) {
    const close = closeOf(text, open + 2)
    if (close !== undefined) {
      parts.push(text.slice(done, open), { source: text.slice(open + 2, close).trim() })
      done = close + 2
    }
    open = text.indexOf('{{', Math.max(done, open + 1))
  }
  return [...parts, text.slice(done)].filter((part) => part !== '')
}

/** Fills in only the templates that read `name`. `undefined` if the whole text is one, and the data lacks its field. */
export function fillFrom(
  name: string,
  text: string,
  value: Json,
  inserted = (filled: Json): Json => filled,
): Json | undefined {
  const values = partsOf(text).map((part) => {
    if (typeof part === 'string') return part
    const expression = compileExpression(part.source)
    if (!expression.names.has(name)) return `{{ ${part.source} }}`
    const found = expression.find({ [name]: value })
    return found === undefined ? undefined : inserted(found)
  })
  return values.length === 1 ? values[0] : values.map((one) => asText(one ?? '')).join('')
}

function fillText(text: string, scope: object): Json {
  if (!text.includes('{{')) return text
  const values = partsOf(text).map((part) => (typeof part === 'string' ? part : evaluate(part.source, scope)))
  return values.length === 1 ? values[0]! : values.map(asText).join('')
}

/**
 * Fills in each `{{ expression }}`. One that is a whole string keeps its type. What is filled in is never read as a
 * template again. Throws an `ExpressionError`.
 */
export function fillTemplates(value: Json, scope: object): Json {
  return mapStrings(value, (text) => fillText(text, scope))
}

export function templatesIn(value: Json | undefined, path: Issue['path'] = []): Template[] {
  if (typeof value === 'string')
    return partsOf(value).flatMap((part) => (typeof part === 'string' ? [] : { path, ...part }))
  if (Array.isArray(value)) return value.flatMap((item, index) => templatesIn(item, [...path, index]))
  return isObject(value) ? Object.entries(value).flatMap(([key, item]) => templatesIn(item, [...path, key])) : []
}

/** What is wrong with the templates in a value, which may use these names. */
export function templateIssues(value: Json, names: readonly string[]): Issue[] {
  return templatesIn(value)
    .flatMap(({ source, path }) => expressionIssues(source, names, path))
    .map((issue) => ({ ...issue, remedy: `${issue.remedy} For the braces themselves, write {{ "{{" }}.` }))
}
