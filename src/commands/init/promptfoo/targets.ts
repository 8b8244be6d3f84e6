import { asText, isObject, type JsonObject, parseJson } from '../../../domain/json.ts'
import { mapStrings } from '../../../domain/map-strings.ts'
import { code } from '../../../domain/text.ts'
import { entryAt } from '../../../files/entry.ts'
import { type Conversion } from './conversion.ts'
import { addModel, isModel } from './models.ts'
import { partsOf, render, targetTemplate } from './nunjucks.ts'
import { messagesOf, type Prompt } from './prompts.ts'
import type { Provider } from './providers.ts'
import { scriptTarget, UNWRITTEN_TARGET } from './script-target.ts'
import { Unconvertible } from './unconvertible.ts'

const RESPONSE_FIELD = /^(?:json|data)((?:\.[a-z_]\w*|\[\d+\])*)$/i

/** The target that sends this prompt to this provider. Where there is none, one that fails until it is written. */
export async function targetOf(provider: Provider, prompt: Prompt, conversion: Conversion): Promise<JsonObject> {
  const { template } = prompt
  const convert = (): JsonObject | undefined => {
    if (template === undefined) return undefined
    if (isModel(provider)) return modelTarget(provider, template, prompt, conversion)
    if (/^https?(:\/\/|$)/.test(provider.id)) return httpTarget(provider, template, conversion)
    return scriptTarget(provider, template, conversion)
  }
  const target = await conversion.attempt(provider.entry, 'A provider', convert)
  if (target) return target
  const module = conversion.addFile('target', 'mjs', UNWRITTEN_TARGET)
  conversion.note(prompt.place, 'Some cases have no application to call, and fail.', `Call it in ${code(module)}.`)
  return { module }
}

function modelTarget(provider: Provider, template: string, { place }: Prompt, conversion: Conversion): JsonObject {
  const name = addModel(provider, conversion)
  const messages = messagesOf(template) ?? [{ role: 'user', content: template }]
  const [first, ...others] = messages
  const isSystem =
    others.length > 0 &&
    /^(system|developer)$/.test(first!.role) &&
    partsOf(first!.content).every((part) => typeof part === 'string')
  const said = isSystem ? others : messages
  if (said.length > 1)
    conversion.note(
      place,
      "The prompt's messages were joined into one: a `model` target has a fixed system prompt and one user message.",
      'To keep their roles, build the prompt in a `module` or `python` target.',
    )
  const user = said.map(({ role, content }) => (said.length > 1 ? `${role}: ${content}` : content)).join('\n\n')
  const system = isSystem && conversion.addFile('system', 'txt', render(first!.content, {}))
  return { model: { name, ...(system && { system }), user: targetTemplate(user) } }
}

function httpTarget({ id, config, entry }: Provider, template: string, conversion: Conversion): JsonObject {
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
  const prompt = (): string => targetTemplate(template)
  const http = mapStrings(written, (text) => targetTemplate(text, { prompt })) as JsonObject
  const output = transformResponse === 'text' ? '{{ text }}' : `{{ body${field?.[1] ?? ''} }}`
  return { http: { ...http, reply: { output } } }
}
