import { createAnthropic } from '@ai-sdk/anthropic'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { type JsonObject, jsonText, parseJson } from '../domain/json.ts'
import { priced, type ModelSpec } from '../domain/model.ts'
import { messageOf } from '../domain/problem.ts'
import type { ChatAnswer, ChatMessage, ChatOptions, ChatRequest } from './chat.ts'
import type { Embedding } from './embed.ts'
import { endpointOf } from './endpoint.ts'
import { proxyFetch } from './proxy-fetch.ts'

type Model = ReturnType<ReturnType<typeof createAnthropic>>
type Prompt = Parameters<Model['doGenerate']>[0]['prompt']

/** The Messages API demands a limit. */
const ANTHROPIC_MAX_TOKENS = 4096

export async function callProvider(spec: ModelSpec, request: ChatRequest, options: ChatOptions): Promise<ChatAnswer> {
  const { baseUrl, apiKey } = endpointOf(spec, options.host)
  const settings = {
    baseURL: baseUrl,
    headers: spec.headers,
    fetch: withParameters(options.fetch ?? proxyFetch(options.host), spec.parameters),
  }
  const model: Model =
    spec.provider === 'anthropic'
      ? createAnthropic({ ...settings, apiKey: apiKey ?? '' })(spec.model)
      : createOpenAICompatible({ ...settings, apiKey, name: 'openai' }).chatModel(spec.model)
  try {
    const { content, usage, response, finishReason } = await model.doGenerate({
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
      abortSignal: options.signal ?? options.host.signal,
    })
    return {
      text: content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
      toolCalls: content
        .filter((part) => part.type === 'tool-call')
        .map(({ toolCallId, toolName, input }) => ({
          id: toolCallId,
          name: toolName,
          arguments: parseJson(input || '{}') ?? input,
        })),
      usage: priced({ input_tokens: usage.inputTokens.total, output_tokens: usage.outputTokens.total }, spec.price),
      model: response?.modelId ?? spec.model,
      finishReason: finishReason.unified,
    }
  } catch (error) {
    throw failureAt(spec, baseUrl, error)
  }
}

export async function callEmbeddings(spec: ModelSpec, text: string, options: ChatOptions): Promise<Embedding> {
  const { baseUrl, apiKey } = endpointOf(spec, options.host)
  const fetch = withParameters(options.fetch ?? proxyFetch(options.host), spec.parameters)
  const provider = createOpenAICompatible({ baseURL: baseUrl, headers: spec.headers, fetch, apiKey, name: 'openai' })
  try {
    const abortSignal = options.signal ?? options.host.signal
    const { embeddings, usage } = await provider.embeddingModel(spec.model).doEmbed({ values: [text], abortSignal })
    const [vector] = embeddings
    if (!vector?.length) throw new Error('The answer holds no embedding.')
    return { vector, usage: priced({ input_tokens: usage?.tokens, output_tokens: 0 }, spec.price) }
  } catch (error) {
    throw failureAt(spec, baseUrl, error)
  }
}

/** The address stands as the suite has it: a secret that was trimmed would no longer be masked. */
function failureAt({ model, base_url: written }: ModelSpec, baseUrl: string, error: unknown): Error {
  const { statusCode } = error as { statusCode?: number }
  const what = statusCode !== undefined && statusCode >= 400 ? `answered ${statusCode}` : 'failed'
  return new Error(`The model ${model} at ${written || baseUrl} ${what}: ${messageOf(error)}`, { cause: error })
}

/** The suite's parameters go into the body as written, whether or not the client library knows them. */
function withParameters(send: typeof fetch, parameters: JsonObject | undefined): typeof fetch {
  if (!parameters) return send
  return (input, init) =>
    send(input, {
      ...init,
      body: jsonText({ ...(parseJson(init?.body as string) as JsonObject), ...parameters }),
    })
}

function toPrompt(message: ChatMessage): Prompt[number] {
  const text = { type: 'text', text: message.content } as const
  if (message.role === 'user') {
    const files = (message.files ?? []).map(
      ({ name, mediaType, base64 }) => ({ type: 'file', data: base64, mediaType, filename: name }) as const,
    )
    return { role: 'user', content: [text, ...files] }
  }
  if (message.role === 'tool') {
    const output = { type: message.isError ? 'error-text' : 'text', value: message.content } as const
    return { role: 'tool', content: [{ type: 'tool-result', toolCallId: message.id, toolName: message.name, output }] }
  }
  const calls = (message.toolCalls ?? []).map(
    ({ id, name, arguments: input }) => ({ type: 'tool-call', toolCallId: id, toolName: name, input }) as const,
  )
  return { role: 'assistant', content: [...(message.content === '' ? [] : [text]), ...calls] }
}
