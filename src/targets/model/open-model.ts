import type { Case } from '../../domain/case.ts'
import { hashOf } from '../../domain/hash.ts'
import { asText, type Json } from '../../domain/json.ts'
import type { ModelSpec } from '../../domain/model.ts'
import type { Request } from '../../domain/request.ts'
import { code } from '../../domain/text.ts'
import { mapFileInputs } from '../../files/file-inputs.ts'
import { readText } from '../../files/read-text.ts'
import { chat, providerOf } from '../../models/call-provider.ts'
import type { ChatMessage } from '../../models/chat.ts'
import { endpointOf } from '../../models/endpoint.ts'
import { proxyFetch } from '../../models/proxy-fetch.ts'
import { callsNoModel } from '../../world/calls-no-model.ts'
import { readFileInput } from '../file-inputs.ts'
import { fillOption, requestScope } from '../request-scope.ts'
import type { OpenTarget, Session, TargetContext } from '../target.ts'
import { withDeadline } from '../with-deadline.ts'
import { type Steps, toolLoop } from './tool-loop.ts'

interface ModelSettings {
  name: string
  system?: string | undefined
  promptFile?: string | undefined
  user?: string | undefined
  max_steps?: number | undefined
}

const isSet = (value: string | undefined): boolean => Boolean(value) && !value!.includes('${')

/** The suite's model, with what the case's `environment` says of its name and parameters. */
function modelFor(base: ModelSpec, testCase: Case, record: boolean): ModelSpec {
  const { model = base.model, parameters } = testCase.environment
  const spec = { ...base, model, price: model === base.model ? base.price : undefined }
  if (parameters) spec.parameters = { ...base.parameters, ...parameters }
  // A recording holds the requests of one API.
  if (testCase.environment.recording !== undefined) spec.api ??= 'chat'
  if (!callsNoModel(testCase, record)) return spec
  // A script or a recording answers, so the variables of the endpoint need not be set.
  return {
    ...spec,
    api_key: 'unused',
    base_url: isSet(spec.base_url) && URL.canParse(spec.base_url!) ? spec.base_url : undefined,
  }
}

export async function openModel(settings: ModelSettings, context: TargetContext): Promise<OpenTarget> {
  const { suite, spec, host } = context
  const prompt = settings.promptFile ? readText(settings.promptFile) : (settings.system ?? '')
  const promptHash = hashOf([prompt.replaceAll('\r\n', '\n'), settings.user])
  // Loading the client is no part of the first run's time.
  await providerOf(suite.models[settings.name]!, { host }).catch(() => undefined)
  const send = proxyFetch(host)

  return {
    session(testCase, world) {
      const model = modelFor(suite.models[settings.name]!, testCase, context.record)
      const tools = Object.entries(testCase.tools).map(([name, { description, parameters }]) => ({
        name,
        description,
        parameters,
      }))
      const messages: ChatMessage[] = []
      const waitingFor = (): string =>
        `the model ${code(model.model)} at ${code(model.base_url || endpointOf(model, host).baseUrl)}`
      const session: Session = {
        async send(request) {
          const steps: Steps = { tool_calls: [], messages: [], finish_reasons: [], fingerprint: { prompt: promptHash } }
          session.partial = steps
          const given = promptMessages(request)
          const said = given.said ?? [userMessage(settings.user, testCase.input, request, suite.dir)]
          messages.push(...said)
          steps.messages.push({ role: 'user', content: said.findLast((one) => one.role === 'user')?.content ?? '' })
          const question = {
            system: systemMessage([prompt, ...given.system].filter(Boolean).join('\n\n'), request),
            messages,
            tools: tools.length > 0 ? tools : undefined,
          }
          steps.prompts = [
            ...(question.system ? [{ text: question.system }] : []),
            ...tools.flatMap(({ name, description }) => (description ? [{ tool: name, text: description }] : [])),
          ]
          const startedAt = performance.now()
          const output = await withDeadline({ timeoutMs: spec.timeoutMs, job: host.signal, waitingFor }, (signal) => {
            const ask = (): ReturnType<typeof chat> =>
              chat(model, question, { host, signal, fetch: world.fetch ?? send })
            return toolLoop({ ask, world, messages, steps, maxSteps: settings.max_steps ?? 20 })
          })
          return { reply: { output, ...steps }, latencyMs: performance.now() - startedAt }
        },
      }
      return session
    },
  }
}

/** The suite's prompt, followed by the case's clock and documents. */
function systemMessage(prompt: string, { context = [], environment }: Request): string {
  const documents = context.map(({ id, text }) => `<document id=${JSON.stringify(id)}>\n${text}\n</document>`)
  const clock = environment.clock && `The current time is ${environment.clock}.`
  return [prompt, clock, ...documents].filter(Boolean).join('\n\n')
}

/** What the target's `prompt` gives: system prompts for every turn, and the messages of the first. */
function promptMessages({ prompt, turn = 1 }: Request): { system: string[]; said?: ChatMessage[] } {
  const all = typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : (prompt ?? [])
  const isSystem = ({ role }: { role: string }): boolean => role === 'system' || role === 'developer'
  const said = all
    .filter((message) => !isSystem(message))
    .map(({ role, content }): ChatMessage =>
      role === 'assistant' ? { role, parts: [{ type: 'text', text: content }] } : { role: 'user', content },
    )
  return { system: all.filter(isSystem).map(({ content }) => content), ...(turn === 1 && said.length > 0 && { said }) }
}

/** In the input as the case has it, a text file gives its text, and any other is attached and gives its name. */
function userMessage(
  template: string | undefined,
  written: Json | undefined,
  request: Request,
  dir: string,
): Extract<ChatMessage, { role: 'user' }> {
  const files: { name: string; mediaType: string; base64: string }[] = []
  const input = mapFileInputs(written ?? request.input, (reference) => {
    const file = readFileInput(reference, dir)
    if (file.text === undefined) files.push({ name: file.name, mediaType: file.media_type, base64: file.base64 })
    return file.text ?? file.name
  })
  const said =
    template === undefined
      ? plainText(input, request)
      : fillOption('user', template, requestScope({ ...request, input }))
  const isFirst = (request.turn ?? 1) === 1
  return { role: 'user', content: asText(said), ...(isFirst && files.length > 0 && { files }) }
}

function plainText(input: Json, { messages, turn }: Request): Json {
  const text = messages?.at(-1)?.content
  if (text === undefined) return input
  // A conversation's input is data that its first turn comes with, such as who the customer is.
  return turn === 1 && input !== text ? `${asText(input)}\n\n${text}` : text
}
