import { asText, isObject, type Json, jsonText } from '../../domain/json.ts'
import { templatesIn } from '../../expressions/template.ts'
import { FaultError } from '../../processes/fault-error.ts'
import { fillOption } from '../request-scope.ts'

/** Values in a URL are percent-encoded, unless a template gives its start. */
export function urlOf(template: string, scope: object, base?: string): URL {
  const sources = templatesIn(template).map(({ source }) => source)
  let index = 0
  const text =
    sources.length === 0
      ? template
      : template.replaceAll(/\{\{.*?\}\}/gs, (_, offset: number) => {
          const value = asText(fillOption('url', `{{ ${sources[index++]} }}`, scope))
          return offset === 0 ? value : encodeURIComponent(value)
        })
  const url = URL.parse(text, base)
  if (url && /^https?:$/.test(url.protocol)) return url
  throw new FaultError("The target's `url` is not an HTTP address.", { detail: text })
}

/** A header whose template gives `null`, as `session` does before the server has issued it, is left out. */
export function headersOf(templates: Record<string, string> = {}, scope: object): Record<string, string> {
  const headers: Record<string, string> = { 'content-type': 'application/json' }
  for (const [name, template] of Object.entries(templates)) {
    const value = fillOption('headers', template, scope)
    // A key pasted into a secret often brings its newline along.
    if (value !== null) headers[name.toLowerCase()] = asText(value).trim()
  }
  return headers
}

export function encodeBody(body: Json, contentType = ''): string {
  if (/[/+]json\b/i.test(contentType)) return jsonText(body)
  if (!isObject(body) || !/x-www-form-urlencoded/i.test(contentType)) return asText(body)
  return new URLSearchParams(Object.entries(body).map(([name, value]) => [name, asText(value)])).toString()
}
