import type { Replace } from '../../redaction/map-texts.ts'
import type { Exchange } from '../gateway/exchange.ts'
import { protocolOf } from '../gateway/protocols/list.ts'
import { objectIn, textIn } from '../../traces/json-parts.ts'
import { conversationIn, promptHash } from '../gateway/read-exchange.ts'
import type { NoticeKind } from '../notices.ts'
import type { RecordedRun } from './recording.ts'

type Asked = Pick<Exchange, 'method' | 'path' | 'request'>

/** What a run's first request asks for is the application's choice alone. */
function firstChoice(exchanges: Asked[], redact: Replace): Record<string, string | undefined> {
  const first = exchanges.find((exchange) => protocolOf(exchange))
  if (!first) return {}
  return { model: textIn(objectIn(first.request).model), prompt: promptHash(conversationIn(first), redact) ?? 'none' }
}

/** How a run's model and prompt differ from those that its recording was made with. */
export function driftOf(
  recorded: RecordedRun,
  now: { exchanges: Asked[]; fingerprint?: Record<string, string> },
  redact: Replace,
): [NoticeKind, string][] {
  const pairs = [
    [firstChoice(recorded.exchanges, redact), firstChoice(now.exchanges, redact)],
    [{ model: recorded.fingerprint.model }, { model: now.fingerprint?.model }],
  ]
  // Without the gateway's view, the application's own word is all there is.
  if (recorded.exchanges.length === 0) pairs.push([recorded.fingerprint, now.fingerprint ?? {}])
  return pairs.flatMap(([before = {}, after = {}]) =>
    Object.entries(before).flatMap(([name, value]): [NoticeKind, string][] => {
      const current = after[name]
      if (!/model|prompt/.test(name) || !value || !current || value === current) return []
      return [[name.includes('prompt') ? 'recording_other_prompt' : 'recording_other_model', `${value} → ${current}`]]
    }),
  )
}
