import { asText, isObject, type JsonObject, parseJson } from '../../../domain/json.ts'
import { mapStrings } from '../../../domain/map-strings.ts'
import { code } from '../../../domain/text.ts'
import { entryAt } from '../../../files/entry.ts'
import { messagesOf } from '../../../targets/prompt-file.ts'
import { type Conversion, Unconvertible } from './conversion.ts'
import { addModel, isModel } from './models.ts'
import { targetTemplate } from './nunjucks.ts'
import { type Prompt, promptFileOf } from './prompts.ts'
import type { Provider } from './providers.ts'
import { scriptTarget, UNWRITTEN_TARGET } from './script-target.ts'

const RESPONSE_FIELD = /^(?:json|data)((?:\.[a-z_]\w*|\[\d+\])*)$/i

/** The target that sends this prompt to this provider. Where there is none, one that fails until it is written. */
export async function targetOf(provider: Provider, prompt: Prompt, conversion: Conversion): Promise<JsonObject> {
  const convert = (): JsonObject | undefined => {
    if (prompt.template === undefined) return undefined
    if (isModel(provider)) return modelTarget(provider, prompt, conversion)
    if (/^https?(:\/\/|$)/.test(provider.id)) return httpTarget(provider, prompt, conversion)
    return { ...scriptTarget(provider, conversion), prompt: promptFileOf(prompt, conversion) }
  }
  const target = await conversion.attempt(provider.entry, 'A provider', convert)
  if (target) return target
  const module = conversion.addFile('target', 'mjs', UNWRITTEN_TARGET)
  conversion.note(prompt.place, 'Some cases have no application to call, and fail.', `Call it in ${code(module)}.`)
  return { module }
}

function modelTarget(provider: Provider, prompt: Prompt, conversion: Conversion): JsonObject {
  const name = addModel(provider, conversion)
  const { template = '', file } = prompt
  if (file ?? messagesOf(template)) return { model: { name }, prompt: promptFileOf(prompt, conversion) }
  return { model: { name, user: targetTemplate(template) } }
}

function httpTarget({ id, config, entry }: Provider, given: Prompt, conversion: Conversion): JsonObject {
  const { url = id, method = 'GET', headers, body, transformResponse = config.responseParser } = config
  if (config.request) throw new Unconvertible('It sends a raw request.', 'Give an `http` target its `url` and `body`.')
  const field = transformResponse === undefined ? undefined : RESPONSE_FIELD.exec(asText(transformResponse).trim())
  if (field === null && transformResponse !== 'text')
    throw new Unconvertible('Its `transformResponse` is code.', "Write it as the `http` target's `reply`.")
  const data = typeof body === 'string' ? parseJson(body) : body
  if (body !== undefined && !isObject(data) && !Array.isArray(data))
    throw new Unconvertible('Its `body` is not JSON.', 'Send the request from a `module` or `python` target.')
  const known = ['url', 'method', 'headers', 'body', 'transformResponse', 'responseParser']
  conversion.noteOtherKeys(entryAt(entry, 'config'), known)

  const verb = data && config.method === undefined ? 'POST' : asText(method).toUpperCase()
  const written = { url, method: verb, ...(headers ? { headers } : {}), ...(data ? { body: data } : {}) }
  const prompt = (): string => (given.file ? '{{ request.prompt }}' : targetTemplate(given.template!))
  const http = mapStrings(written, (text) => targetTemplate(text, { prompt })) as JsonObject
  const output = transformResponse === 'text' ? '{{ text }}' : `{{ body${field?.[1] ?? ''} }}`
  return { http: { ...http, reply: { output } }, ...(given.file && { prompt: given.file }) }
}
