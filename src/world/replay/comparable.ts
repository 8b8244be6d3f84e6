import { embeddedJson, isObject, type Json } from '../../domain/json.ts'
import type { GatewaySpec } from '../../domain/world.ts'
import { mapNumber, type Replace } from '../../redaction/map-texts.ts'

/** Keys of a model request that only label it for the provider's records. */
const LABELS = new Set(['metadata', 'user', 'safety_identifier', 'prompt_cache_key'])

const IGNORED = '(ignored)'

/** Makes the form in which a request is compared with a recorded one: redacted, and without what may differ. */
export function comparableForm(
  settings: GatewaySpec['replay'],
  redact: Replace,
): (value: Json, session: string | undefined) => Json {
  const fields = new Set(settings?.ignore_fields)
  const patterns = (settings?.ignore_patterns ?? []).map((source) => new RegExp(source, 'g'))

  return function comparable(value, session): Json {
    if (Array.isArray(value)) return value.map((item) => comparable(item, session))
    if (isObject(value)) {
      const kept = Object.entries(value).filter(([key]) => !fields.has(key))
      return Object.fromEntries(kept.map(([key, item]) => [redact(key), comparable(item, session)]))
    }
    if (typeof value === 'number') return mapNumber(value, redact)
    if (typeof value !== 'string') return value
    const inner = embeddedJson(value)
    if (inner !== undefined) return comparable(inner, session)
    // A checkout on Windows gives a prompt's file other line ends.
    const plain = redact(value).replaceAll('\r\n', '\n')
    const text = session ? plain.replaceAll(redact(session), IGNORED) : plain
    return patterns.reduce((current, pattern) => current.replace(pattern, IGNORED), text)
  }
}

export function withoutLabels(request: Json): Json {
  return isObject(request) ? Object.fromEntries(Object.entries(request).filter(([key]) => !LABELS.has(key))) : request
}
