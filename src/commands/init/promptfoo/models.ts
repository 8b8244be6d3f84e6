import { asText, canonicalJson, type Json, type JsonObject } from '../../../domain/json.ts'
import { mapStrings } from '../../../domain/map-strings.ts'
import { code, freeName } from '../../../domain/text.ts'
import { entryAt } from '../../../files/entry.ts'
import { slugOf } from '../slug.ts'
import { type Conversion, fieldsOf, Unconvertible } from './conversion.ts'
import { targetTemplate } from './nunjucks.ts'
import type { Provider } from './providers.ts'

/** The vendors that speak the Chat Completions or the Messages API: their address, and the variable of their key. */
const VENDORS = new Map<string, { url?: string; key?: string }>([
  ['openai', { key: 'OPENAI_API_KEY' }],
  ['anthropic', { key: 'ANTHROPIC_API_KEY' }],
  ['azure', { url: 'https://${AZURE_API_HOST}/openai/v1', key: 'AZURE_API_KEY' }],
  ['google', { url: 'https://generativelanguage.googleapis.com/v1beta/openai', key: 'GOOGLE_API_KEY' }],
  ['openrouter', { url: 'https://openrouter.ai/api/v1', key: 'OPENROUTER_API_KEY' }],
  ['groq', { url: 'https://api.groq.com/openai/v1', key: 'GROQ_API_KEY' }],
  ['mistral', { url: 'https://api.mistral.ai/v1', key: 'MISTRAL_API_KEY' }],
  ['deepseek', { url: 'https://api.deepseek.com/v1', key: 'DEEPSEEK_API_KEY' }],
  ['togetherai', { url: 'https://api.together.xyz/v1', key: 'TOGETHER_API_KEY' }],
  ['xai', { url: 'https://api.x.ai/v1', key: 'XAI_API_KEY' }],
  ['ollama', { url: '${OLLAMA_BASE_URL:-http://localhost:11434}/v1' }],
])

/** For these, promptfoo's address is that of the server alone. */
const PATHS = new Map(Object.entries({ azure: '/openai/v1', google: '/v1beta/openai' }))

const PARAMETERS = (
  'temperature top_p top_k max_tokens max_completion_tokens seed stop stop_sequences presence_penalty ' +
  'frequency_penalty reasoning_effort response_format thinking verbosity'
).split(' ')
/** Gemini's own names for them. */
const RENAMED = new Map(Object.entries({ maxOutputTokens: 'max_tokens', topP: 'top_p', stopSequences: 'stop' }))
const CONNECTION = [
  'model',
  'apiVersion',
  'generationConfig',
  'apiBaseUrl',
  'apiHost',
  'apiKey',
  'apiKeyEnvar',
  'headers',
]
const MODEL_ID = /^([a-z]+)(?::(chat|messages|completion|responses|embeddings?)(?=:|$))?(?::(.+))?$/
const OTHER_APIS =
  /^(assistant|foundry-agent|live|image|realtime|moderation|agents|transcription|video|chatkit|codex[\w-]*)(:|$)/

export function isModel({ id }: Provider): boolean {
  return VENDORS.has(vendorOf(id))
}

const vendorOf = (id: string): string => id.split(':')[0]!.replace('azureopenai', 'azure')

/** promptfoo parses the output of such a model. Under `json_object` only its client for Azure does. */
export function asksForJson(provider: Provider): boolean {
  const { type } = fieldsOf(provider.config.response_format)
  return type === 'json_object' ? vendorOf(provider.id) === 'azure' : type === 'json_schema' && isModel(provider)
}

/** Adds the provider to `models`, once, and returns its name there. */
export function addModel(provider: Provider, conversion: Conversion, wanted?: string): string {
  const spec = specOf(provider, conversion)
  const same = Object.entries(conversion.models).find(([, known]) => canonicalJson(known) === canonicalJson(spec))
  if (same) return same[0]
  const name = freeName(
    wanted ?? (slugOf(provider.label ?? asText(spec.model)) || 'model'),
    new Set(Object.keys(conversion.models)),
  )
  conversion.models[name] = spec
  return name
}

function specOf({ id, config, entry }: Provider, conversion: Conversion): JsonObject {
  const [, , api, model = config.model] = MODEL_ID.exec(id) ?? []
  const name = vendorOf(id)
  const vendor = VENDORS.get(name)
  if (!vendor || typeof model !== 'string' || OTHER_APIS.test(model))
    throw new Unconvertible(`${code(id)} has no counterpart.`, 'Add an endpoint for Chat Completions to `models`.')
  const place = entry.placeOf([])
  if (api === 'responses' || api === 'completion')
    conversion.note(place, `${code(id)} is now called through Chat Completions.`, 'Check that the model offers it.')

  const { apiBaseUrl, apiHost, apiKey, apiKeyEnvar, headers } = config
  const keyVariable = typeof apiKeyEnvar === 'string' ? apiKeyEnvar : (vendor.key ?? (apiKey && 'MODEL_API_KEY'))
  const readsKey = typeof apiKey === 'string' && apiKey.includes('{{')
  if (apiKey && !readsKey)
    conversion.note(entry.placeOf(['config', 'apiKey']), 'The key was not copied.', `Set ${code(asText(keyVariable))}.`)
  const generation = fieldsOf(config.generationConfig)
  const sent = Object.entries({ ...config, ...generation }).filter(
    ([key, value]) => (PARAMETERS.includes(key) || RENAMED.has(key)) && !asText(value!).includes('file://'),
  )
  const known = [...CONNECTION, ...sent.map(([key]) => key)]
  conversion.noteOtherKeys(entryAt(entry, 'config'), known)
  conversion.noteOtherKeys(entryAt(entry, 'config', 'generationConfig'), known)
  if (config.apiVersion && name === 'azure')
    conversion.note(
      entry.placeOf(['config', 'apiVersion']),
      "Azure's `v1` API is called, which has no `apiVersion`.",
      'Nothing needs to be set.',
    )

  const filled = (value: Json): Json => mapStrings(value, targetTemplate)
  const given = asText(apiHost ?? apiBaseUrl ?? '').replace(/\/+$/, '')
  const origin = apiHost && !/^https?:/.test(given) ? `https://${given}` : given
  const address = origin && origin + (PATHS.get(name) ?? (apiHost ? '/v1' : ''))
  const baseUrl = address ? filled(address) : vendor.url
  const key = readsKey ? filled(apiKey) : keyVariable && `\${${asText(keyVariable)}}`
  return {
    provider: name === 'anthropic' ? name : 'openai',
    model: filled(model),
    ...(baseUrl ? { base_url: baseUrl } : {}),
    ...(key ? { api_key: key } : {}),
    ...(headers ? { headers: filled(headers) } : {}),
    ...(sent.length > 0 && {
      parameters: Object.fromEntries(sent.map(([one, value]) => [RENAMED.get(one) ?? one, value!])),
    }),
  }
}
