import type { createAnthropic } from '@ai-sdk/anthropic'
import { type JsonObject, jsonText, parseJson } from '../domain/json.ts'
import { priced, type ModelSpec } from '../domain/model.ts'
import { messageOf } from '../domain/problem.ts'
import type { Usage } from '../domain/reply.ts'
import type { ChatAnswer, ChatMessage, ChatOptions, ChatRequest } from './chat.ts'
import { type Endpoint, endpointOf, regionOf } from './endpoint.ts'
import { proxyFetch } from './proxy-fetch.ts'

type Provider = Pick<ReturnType<typeof createAnthropic>, 'languageModel' | 'embeddingModel'>
type Model = ReturnType<Provider['languageModel']>
type Prompt = Parameters<Model['doGenerate']>[0]['prompt']
type Generated = Awaited<ReturnType<Model['doGenerate']>>
type SaidParts = Extract<Prompt[number], { role: 'assistant' }>['content']

/** The Messages API demands a limit. */
const ANTHROPIC_MAX_TOKENS = 4096
/** Open models think aloud before they answer. Some templates open the tag themselves, and a cut-off reply never closes it. */
const THINKING = /^\s*<think>([^]*?)(?:<\/think>\s*|$)|^((?:(?!<think>)[^])*?)\n<\/think>\s*/

/** The client of a model's provider. Each library is loaded on use. */
export async function providerOf(
  spec: ModelSpec,
  { host, fetch: send = proxyFetch(host) }: ChatOptions,
): Promise<Provider> {
  const endpoint = endpointOf(spec, host)
  const { baseUrl: baseURL, apiKey } = endpoint
  const headers = spec.provider === 'azure' && apiKey ? { 'api-key': apiKey, ...spec.headers } : spec.headers
  const settings = { baseURL, headers, fetch: asTheSuiteSays(send, spec, endpoint), apiKey: apiKey ?? '' }
  if (spec.provider === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(settings)
  if (spec.provider === 'google' || spec.provider === 'vertex')
    return (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)
  if (spec.provider === 'bedrock') {
    const {
      AWS_ACCESS_KEY_ID: accessKeyId,
      AWS_SECRET_ACCESS_KEY: secretAccessKey,
      AWS_SESSION_TOKEN: sessionToken,
    } = host.env
    const signing = { region: regionOf(host.env), accessKeyId, secretAccessKey, sessionToken }
    return (await import('@ai-sdk/amazon-bedrock')).createAmazonBedrock({ ...settings, ...signing })
  }
  if (endpoint.api === 'responses') return (await import('@ai-sdk/openai')).createOpenAI(settings)
  // Gemini's thought signatures come back only under this name.
  return (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({ ...settings, name: 'google' })
}

/** One call, with no retry. An error names the endpoint, and `transientOf` can tell its kind. */
export async function chat(spec: ModelSpec, request: ChatRequest, options: ChatOptions): Promise<ChatAnswer> {
  const model = (await providerOf(spec, options)).languageModel(spec.model)
  try {
    const generated = await model.doGenerate({
      prompt: [
        ...(request.system ? [{ role: 'system', content: request.system } as const] : []),
        ...request.messages.map(toPrompt),
      ],
      tools: request.tools?.map(({ name, description, parameters }) => ({
        type: 'function',
        name,
        description,
        inputSchema: parameters ?? { type: 'object', properties: {} },
      })),
      maxOutputTokens: spec.provider === 'anthropic' ? ANTHROPIC_MAX_TOKENS : undefined,
      // A request that refers to no stored response can be replayed and reused. Bedrock's body is signed as it is built.
      providerOptions: {
        openai: { store: false },
        bedrock: (spec.provider === 'bedrock' && spec.parameters) || {},
      } as never,
      abortSignal: options.signal ?? options.host.signal,
    })
    return answerOf(generated, spec)
  } catch (error) {
    throw failureAt(spec, options, error)
  }
}

/** One call, with no retry. Its errors are like those of `chat`. */
export async function embed(
  spec: ModelSpec,
  text: string,
  options: ChatOptions,
): Promise<{ vector: number[]; usage: Usage }> {
  const model = (await providerOf({ ...spec, api: 'chat' }, options)).embeddingModel(spec.model)
  try {
    const { embeddings, usage } = await model.doEmbed({
      values: [text],
      abortSignal: options.signal ?? options.host.signal,
    })
    const [vector] = embeddings
    if (!vector?.length) throw new Error('The answer holds no embedding.')
    return { vector, usage: priced({ input_tokens: usage?.tokens, output_tokens: 0 }, spec.price) }
  } catch (error) {
    throw failureAt(spec, options, error)
  }
}

function answerOf({ content, usage, response, finishReason }: Generated, spec: ModelSpec): ChatAnswer {
  const textOf = (type: string): string =>
    content.map((part) => (part.type === type && 'text' in part ? part.text : '')).join('')
  const [thought = '', tagged, untagged] = THINKING.exec(textOf('text')) ?? []
  const parts = content.flatMap(({ providerMetadata: providerOptions, ...part }): SaidParts => {
    if (part.type === 'tool-call')
      return [{ ...part, input: parseJson(part.input || '{}') ?? part.input, providerOptions }]
    return part.type === 'reasoning' || (part.type === 'text' && part.text !== '') ? [{ ...part, providerOptions }] : []
  })
  const { total: input, cacheRead } = usage.inputTokens
  // Some compatible servers count reasoning in the total alone.
  const rest = Number(usage.raw?.total_tokens) - Number(input)
  const output = rest > Number(usage.outputTokens.total) ? rest : usage.outputTokens.total
  return {
    text: textOf('text').slice(thought.length),
    reasoning: textOf('reasoning') + (tagged ?? untagged ?? '').trim(),
    toolCalls: parts
      .filter((part) => part.type === 'tool-call')
      .map(({ toolCallId: id, toolName: name, input: args }) => ({ id, name, arguments: args as JsonObject })),
    parts,
    usage: priced(
      { input_tokens: input, output_tokens: output, ...(cacheRead ? { cached_tokens: cacheRead } : {}) },
      spec.price,
    ),
    model: response?.modelId ?? spec.model,
    finishReason: finishReason.unified,
  }
}

/** The address stands as the suite has it: a secret that was trimmed would no longer be masked. */
function failureAt(spec: ModelSpec, { host }: ChatOptions, error: unknown): Error {
  const { statusCode, responseBody = '' } = error as { statusCode?: number; responseBody?: string }
  const what = statusCode !== undefined && statusCode >= 400 ? `answered ${statusCode}` : 'failed'
  // Gemini sends its error in a list, which the client library does not read.
  const told = ([parseJson(responseBody)].flat()[0] as { error?: { message?: unknown; code?: unknown } } | undefined)
    ?.error
  const words = typeof told?.message === 'string' ? told.message : messageOf(error)
  const name = typeof told?.code === 'string' ? ` (${told.code})` : ''
  const address = spec.base_url || endpointOf(spec, host).baseUrl
  return new Error(`The model ${spec.model} at ${address} ${what}: ${words}${name}`, { cause: error })
}

/** The suite's parameters go into the body as written, whether or not the client library knows them. */
function asTheSuiteSays(
  send: typeof fetch,
  { provider, parameters }: ModelSpec,
  { query, api, apiKey }: Endpoint,
): typeof fetch {
  const { reasoning_effort: effort, ...others } = parameters ?? {}
  const own = api === 'responses' && effort ? { reasoning: { effort }, ...others } : parameters
  return (url, init) => {
    const headers = new Headers(init?.headers)
    // A library fills in an empty key, or sends Azure's a second time as a token.
    for (const [name, value] of new Headers(headers)) {
      if (/^(bearer)?$/i.test(value) || (provider === 'azure' && value === `Bearer ${apiKey}`)) headers.delete(name)
    }
    const isAltered = own && provider !== 'bedrock'
    const body = isAltered ? jsonText({ ...(parseJson(init?.body as string) as JsonObject), ...own }) : init?.body
    return send(`${url as string}${query}`, { ...init, headers: [...headers], body })
  }
}

function toPrompt(message: ChatMessage): Prompt[number] {
  if (message.role === 'assistant') return { role: 'assistant', content: message.parts as SaidParts }
  if (message.role === 'tool') {
    const output = { type: message.isError ? 'error-text' : 'text', value: message.content } as const
    return { role: 'tool', content: [{ type: 'tool-result', toolCallId: message.id, toolName: message.name, output }] }
  }
  const files = (message.files ?? []).map(
    ({ name, mediaType, base64 }) => ({ type: 'file', data: base64, mediaType, filename: name }) as const,
  )
  return { role: 'user', content: [{ type: 'text', text: message.content }, ...files] }
}
