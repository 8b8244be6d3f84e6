import type { Case } from '../../domain/case.ts'
import { hashOf } from '../../domain/hash.ts'
import type { ModelSpec } from '../../domain/model.ts'
import { code } from '../../domain/text.ts'
import { readText } from '../../files/read-text.ts'
import { chat, providerOf } from '../../models/call-provider.ts'
import type { ChatMessage } from '../../models/chat.ts'
import { endpointOf } from '../../models/endpoint.ts'
import { proxyFetch } from '../../models/proxy-fetch.ts'
import { callsNoModel } from '../../world/calls-no-model.ts'
import type { OpenTarget, Session, TargetContext } from '../target.ts'
import { withDeadline } from '../with-deadline.ts'
import { promptMessages, systemMessage, userMessage } from './prompt.ts'
import { toolLoop, type Steps } from './tool-loop.ts'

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
