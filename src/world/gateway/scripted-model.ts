import { asText, type JsonObject, jsonText } from '../../domain/json.ts'
import type { ScriptStep } from '../../domain/world.ts'
import { textIn } from '../../traces/json-parts.ts'
import { EVENT_STREAM, eventText } from '../../traces/apis/event-stream.ts'
import type { Provider } from '../../domain/world.ts'
import type { ScriptedProtocol, ScriptedReply } from './protocols/protocol.ts'
import { providerError } from './provider-error.ts'

const CHARACTERS_PER_TOKEN = 4

/** The official SDKs heed this header, so that their retries of a scripted error take no time. */
export const RETRY_AT_ONCE = ['retry-after-ms', '1'] as const

/** A script with one step for each request. */
export function stepsOf(script: (string | ScriptStep)[]): ScriptStep[] {
  return script.flatMap((step) =>
    typeof step === 'string' ? [{ text: step }] : Array.from({ length: step.times ?? 1 }, () => step),
  )
}

export interface Cue {
  provider: Provider
  protocol: ScriptedProtocol
  request: JsonObject
  /** The request's number within the run, which keeps ids apart and the same from run to run. */
  number: number
  now: Date
}

export function playStep(step: ScriptStep, cue: Cue): Response {
  const { provider, protocol, request } = cue
  if (step.error) {
    const { status, message = `The scripted model answers ${status}.` } = step.error
    const response = providerError(provider, status, message)
    response.headers.set(...RETRY_AT_ONCE)
    return response
  }
  const reply = replyOf(step, cue)
  if (request.stream !== true) return Response.json(protocol.write(reply, request))
  const text = protocol.stream(reply, request).map(eventText).join('')
  return new Response(text, { headers: { 'content-type': EVENT_STREAM } })
}

function replyOf(step: ScriptStep, { request, number, now }: Cue): ScriptedReply {
  const id = `scripted${number}`
  const calls = (step.tool_calls ?? []).map((call, index) => ({
    id: `${id}x${index + 1}`,
    name: call.name,
    argumentsText: asText(call.arguments ?? {}),
  }))
  return {
    id,
    model: textIn(request.model) || 'scripted',
    createdSeconds: Math.floor(now.getTime() / 1000),
    text: step.text,
    calls,
    truncated: step.truncated ?? false,
    inputTokens: tokensIn(jsonText(request)),
    outputTokens: tokensIn((step.text ?? '') + calls.map((call) => call.argumentsText).join('')),
  }
}

function tokensIn(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN)
}
