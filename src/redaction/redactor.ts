import { isObject, type Json } from '../domain/json.ts'
import type { Notice } from '../domain/notice.ts'
import { relativePath } from '../domain/relative-path.ts'
import type { RedactSettings, Suite } from '../domain/suite.ts'
import type { PersonalData } from '../facts/personal-data.ts'
import { FoundData } from './found-data.ts'
import { mapTexts, type Replace } from './map-texts.ts'
import { Patterns } from './patterns.ts'
import { maskShapes, valueMasker } from './secrets.ts'
import { standIn } from './stand-in.ts'

/** All that a job hides from what it stores and shows. One object serves the whole job, since it learns. */
export interface Redactor {
  /** Masks, and replaces the suite's patterns and kinds of personal data. Doing it twice changes nothing more. */
  text(this: void, text: string): string
  /** The same, for every text, key and long number in a JSON value. If nothing is altered, it returns the value itself. */
  value<Value>(this: void, value: Value): Value
  /** Masks secrets, and what has been learnt. */
  mask(this: void, text: string): string
  /** Masks only what has been learnt. */
  maskLearnt(this: void, text: string): string
  /** From now on this, which a check found, is masked too. */
  learn(this: void, found: Pick<PersonalData, 'kind' | 'text'>): void
  /** From now on these are masked too, as another commit's suite names them. */
  addSecrets(secrets: readonly string[]): void
  /** How many values it has learnt. What was redacted while this was lower may still hold one. */
  learnt(): number
  /** The same without what it learns, for texts that are matched with each other or across jobs. */
  readonly steady: Redactor
  /** Whether the whole text is one of the suite's own names, which stored files must keep as it is. */
  isName(text: string): boolean
  /** What `text` would replace by a stand-in, so that a replay can put it back. */
  standIns(text: string): [original: string, standIn: string][]
  warnings(): Notice[]
}

/** Passes each match in a text, with its kind, through `replace`. */
type Scan = (text: string, replace: (found: string, kind: string) => string) => string

type NamedSuite = Pick<Suite, 'name' | 'file' | 'root' | 'cases' | 'select' | 'ignore' | 'scope'>

/** Digits under such a key are no phone number, whatever they look like. */
const ID_KEY = /(?:^|_)(?:ids?|skus?|variants|items)$|[a-z]Ids?$/

interface Settings {
  secrets: readonly string[]
  redact?: RedactSettings
}

export async function createRedactor(settings: Settings | (Settings & NamedSuite)): Promise<Redactor> {
  const { secrets, redact } = settings
  let known = secrets
  let maskValues = valueMasker(known)
  const patterns = new Patterns(redact?.patterns ?? [])
  const scanKinds: Scan = redact?.kinds.length ? await personalDataScan(redact) : (text) => text
  const scan: Scan = (text, replace) => patterns.replace(scanKinds(text, replace), (found) => replace(found, 'pattern'))
  let names: Set<string> | undefined

  function standIns(original: string): [string, string][] {
    const pairs = new Map<string, string>()
    scan(original, (found, kind) => {
      pairs.set(found, standIn(found, kind))
      return found
    })
    return [...pairs].filter(([found, replaced]) => found !== replaced)
  }

  function redactorWith(found: FoundData, steady?: Redactor): Redactor {
    // What `redact` names gets its stand-in, and so comes before the masks that would hide it.
    const text: Replace = (original, key = '') => {
      const isId = (): boolean => ID_KEY.test(key) && /^\d{1,12}$/.test(original)
      return maskShapes(
        found.mask(
          scan(maskValues(original), (part, kind) => (kind === 'phone' && isId() ? part : standIn(part, kind))),
        ),
      )
    }
    const redactor: Redactor = {
      text: (original) => text(original),
      value: <Value>(value: Value) =>
        (isObject(value) || Array.isArray(value)
          ? patterns.together(() => mapTexts(value as Json, text))
          : mapTexts(value as Json, text)) as Value,
      mask: (original) => maskShapes(found.mask(maskValues(original))),
      maskLearnt: found.mask,
      learn(data) {
        // A key is masked by its shape.
        if (steady && data.kind !== 'key' && standIn(data.text, data.kind) !== data.text) found.add(data)
      },
      addSecrets(more) {
        maskValues = valueMasker((known = [...new Set([...known, ...more])]))
      },
      learnt: () => found.size,
      get steady() {
        return steady ?? redactor
      },
      isName: (candidate) => 'cases' in settings && (names ??= suiteNames(settings)).has(candidate),
      standIns,
      warnings: () => patterns.warnings(),
    }
    return redactor
  }

  return redactorWith(new FoundData(), redactorWith(new FoundData()))
}

async function personalDataScan({ kinds, region }: RedactSettings): Promise<Scan> {
  const { PII_KINDS, personalDataFinder } = await import('../facts/personal-data.ts')
  const find = await personalDataFinder({ kinds: PII_KINDS.filter((kind) => kinds.includes(kind)), region })
  return (text, replace) => {
    let result = ''
    let at = 0
    for (const found of find(text)) {
      result += text.slice(at, found.start) + replace(found.text, found.kind)
      at = found.end
    }
    return result + text.slice(at)
  }
}

/**
 * The names by which stored files refer to the parts of a suite. A test database's password is often `password`, and
 * masking it inside the id `reset_password` would lose that case from a baseline or a shard.
 */
function suiteNames(suite: NamedSuite): Set<string> {
  const files = new Set([suite.file, ...suite.cases.map(({ place }) => place.file)])
  return new Set([
    suite.name,
    ...[...files].map((file) => relativePath(suite.root, file)),
    ...suite.ignore,
    ...suite.scope,
    ...suite.select.flatMap(({ paths }) => paths),
    ...suite.cases.flatMap(({ id, slices, paths, properties }) => [
      id,
      ...slices,
      ...paths,
      ...properties.map((property) => property.id),
    ]),
  ])
}
