import type { Json } from '../domain/json.ts'
import type { RedactSettings } from '../domain/suite.ts'
import { mapTexts, type Replace } from './map-texts.ts'
import { isMaskedInText, secretMasker } from './secrets.ts'
import { standIn } from './stand-in.ts'
import { type NamedSuite, suiteNames } from './suite-names.ts'

export interface Redactor {
  /** False if there is nothing to look for. */
  active: boolean
  /** Masks secrets, and replaces the suite's patterns and kinds of personal data. Doing it twice changes nothing more. */
  text(this: void, text: string): string
  /** The same, for every text, key and long number in a JSON value. */
  value<Value>(value: Value): Value
  /** Masks secrets alone. */
  mask(text: string): string
  /** Whether the whole text is one of the suite's own names, which stored files must keep as it is. */
  isName(text: string): boolean
  /** What `text` would replace by a stand-in, so that a replay can put it back. */
  standIns(text: string): [original: string, standIn: string][]
}

/** Passes each match in a text, with its kind, through `replace`. */
type Scan = (text: string, replace: (found: string, kind: string) => string) => string

interface Settings {
  secrets: readonly string[]
  redact?: RedactSettings
}

export async function createRedactor(settings: Settings | (Settings & NamedSuite)): Promise<Redactor> {
  const scans = await scansFor(settings.redact)
  const mask = secretMasker(settings.secrets)
  const text: Replace = (original) => scans.reduce((current, scan) => scan(current, standIn), mask(original))
  const active = settings.secrets.some(isMaskedInText) || scans.length > 0
  let names: Set<string> | undefined

  function standIns(original: string): [string, string][] {
    const pairs = new Map<string, string>()
    for (const scan of scans) {
      scan(original, (found, kind) => {
        pairs.set(found, standIn(found, kind))
        return found
      })
    }
    return [...pairs].filter(([found, replaced]) => found !== replaced)
  }

  return {
    active,
    mask,
    text,
    standIns,
    isName: (candidate) => 'cases' in settings && (names ??= suiteNames(settings)).has(candidate),
    value: <Value>(value: Value) => (active ? (mapTexts(value as Json, text) as Value) : value),
  }
}

async function scansFor(redact: RedactSettings | undefined): Promise<Scan[]> {
  if (!redact) return []
  const scans = redact.patterns.map((source): Scan => {
    const pattern = new RegExp(source, 'g')
    return (text, replace) => text.replace(pattern, (found) => replace(found, 'pattern'))
  })
  return redact.kinds.length > 0 ? [await personalDataScan(redact), ...scans] : scans
}

async function personalDataScan({ kinds, region }: RedactSettings): Promise<Scan> {
  const { PII_KINDS, personalDataFinder } = await import('../facts/personal-data.ts')
  const find = await personalDataFinder({ kinds: PII_KINDS.filter((kind) => kinds.includes(kind)), region })
  return (text, replace) => {
    let result = ''
    let at = 0
    for (const found of find(text).toSorted((a, b) => a.start - b.start)) {
      if (found.start < at) continue
      result += text.slice(at, found.start) + replace(found.text, found.kind)
      at = found.end
    }
    return result + text.slice(at)
  }
}
