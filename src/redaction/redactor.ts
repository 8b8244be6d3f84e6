import { isObject } from '../domain/json.ts'
import type { RedactSettings } from '../domain/suite.ts'
import { MASK, secretPattern } from './secrets.ts'
import { standIn } from './stand-in.ts'

export interface Redactor {
  /** False if there is nothing to look for. */
  active: boolean
  /** Masks secrets, and replaces the suite's patterns and kinds of personal data. Doing it twice changes nothing more. */
  text(text: string): string
  /** The same, for every text and key in a JSON value. */
  value<Value>(value: Value): Value
  /** Masks secrets alone. */
  mask(text: string): string
}

type Replace = (text: string) => string

export async function createRedactor(settings: {
  secrets: readonly string[]
  redact?: RedactSettings
}): Promise<Redactor> {
  const secrets = secretPattern(settings.secrets)
  const mask: Replace = secrets ? (text) => text.replace(secrets, MASK) : (text) => text
  const steps = [...(secrets ? [mask] : []), ...(await replacements(settings.redact))]
  const text: Replace = (original) => steps.reduce((current, step) => step(current), original)
  const active = steps.length > 0
  return { active, mask, text, value: <Value>(value: Value) => (active ? (mapTexts(value, text) as Value) : value) }
}

async function replacements(redact: RedactSettings | undefined): Promise<Replace[]> {
  if (!redact) return []
  const steps = redact.patterns.map((source): Replace => {
    const pattern = new RegExp(source, 'g')
    return (text) => text.replace(pattern, (found) => standIn(found, 'pattern'))
  })
  return redact.kinds.length > 0 ? [await personalData(redact), ...steps] : steps
}

async function personalData({ kinds, region }: RedactSettings): Promise<Replace> {
  const { PII_KINDS, personalDataFinder } = await import('../facts/personal-data.ts')
  const find = await personalDataFinder({ kinds: PII_KINDS.filter((kind) => kinds.includes(kind)), region })
  return (text) => {
    let result = ''
    let at = 0
    for (const found of find(text).toSorted((a, b) => a.start - b.start)) {
      if (found.start < at) continue
      result += text.slice(at, found.start) + standIn(found.text, found.kind)
      at = found.end
    }
    return result + text.slice(at)
  }
}

function mapTexts(value: unknown, replace: Replace): unknown {
  if (typeof value === 'string') return replace(value)
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, replace))
  if (!isObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [replace(key), mapTexts(item, replace)]))
}
