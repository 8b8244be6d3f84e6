import { distinctPrompts, type Reply, type Usage } from '../domain/reply.ts'
import { INFERRED, type ReadReply } from '../traces/native/with-account.ts'
import type { Observed } from './gateway/observe.ts'

/**
 * A reply with what the gateway saw. The application's own account comes first, but a script or a replay is `free`. What
 * a library's result tells comes last, since it may cover only some of the model's calls.
 */
export function withObserved(
  reply: ReadReply,
  observed: Observed,
  fingerprint: Record<string, string>,
  free: boolean,
): Reply {
  if (!observed.answered && !observed.usage) return reply
  // A later turn that needed no model used no tokens.
  const seen = observed.usage ?? { input_tokens: 0, output_tokens: 0, cost_usd: 0 }
  const inferred = reply[INFERRED]
  const [weaker, stronger] = inferred?.usage ? [reply.usage, observed.usage] : [seen, reply.usage]
  const usage = { ...known(weaker), ...known(stronger), ...(free && { cost_usd: 0 }) }
  return {
    ...reply,
    ...(Object.keys(usage).length > 0 && { usage }),
    ...(observed.prompts.length > 0 && { prompts: distinctPrompts(observed.prompts) }),
    finish_reasons: (inferred?.finishReasons ? undefined : reply.finish_reasons) ?? observed.finishReasons,
    fingerprint: {
      ...fingerprint,
      ...reply.fingerprint,
      ...(inferred?.model && fingerprint.model && { model: fingerprint.model }),
    },
  }
}

function known(usage: Usage = {}): Usage {
  return Object.fromEntries(Object.entries(usage).filter(([, figure]) => figure !== undefined))
}
