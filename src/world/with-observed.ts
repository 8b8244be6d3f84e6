import type { Reply, Usage } from '../domain/reply.ts'
import type { Observed } from './gateway/observe.ts'

/** A reply with what the gateway saw. The application's own account comes first, but a script or a replay is `free`. */
export function withObserved(
  reply: Reply,
  observed: Observed,
  fingerprint: Record<string, string>,
  free: boolean,
): Reply {
  if (!observed.answered && !observed.usage) return reply
  // A later turn that needed no model used no tokens.
  const seen = observed.usage ?? { input_tokens: 0, output_tokens: 0, cost_usd: 0 }
  const usage = { ...known(seen), ...known(reply.usage), ...(free && { cost_usd: 0 }) }
  return {
    ...reply,
    ...(Object.keys(usage).length > 0 && { usage }),
    finish_reasons: reply.finish_reasons ?? observed.finishReasons,
    fingerprint: { ...fingerprint, ...reply.fingerprint },
  }
}

function known(usage: Usage = {}): Usage {
  return Object.fromEntries(Object.entries(usage).filter(([, figure]) => figure !== undefined))
}
