import { asText, type Json, type JsonObject } from '../../../domain/json.ts'
import { mapStrings } from '../../../domain/map-strings.ts'
import { UsageError } from '../../../domain/problem.ts'
import { code } from '../../../domain/text.ts'
import { type Entry, entryAt, itemsOf } from '../../../files/entry.ts'
import { onlyDocument, readData } from '../../../files/read-data.ts'
import { readText } from '../../../files/read-text.ts'
import { inspectOracle } from '../../../oracles/inspect-oracle.ts'
import { slugOf } from '../slug.ts'
import { ASSERTION_KINDS } from './assertion-kinds.ts'
import { type Conversion, fieldsOf, Unconvertible } from './conversion.ts'
import { findFiles, isCode, isFileReference } from './find-files.ts'
import { addModel } from './models.ts'
import { render, withoutTemplates } from './nunjucks.ts'
import { readProvider } from './providers.ts'
import type { Test } from './read-tests.ts'
import { pathOf } from './transforms.ts'

export interface Converted {
  /** What its id starts with. */
  name: string
  forbidden: boolean
  /** The property without its id. */
  keys: JsonObject
}

/** One case of a test. `transforms` change the output before its assertions see it. */
export interface Subject {
  test: Test
  input: JsonObject
  transforms: string[]
}

/** What the sets around an assertion, and its test, make of it. */
interface Standing {
  /** It only counts towards a score. */
  isScored: boolean
  isWeightless: boolean
}

const KEYS = ['type', 'value', 'threshold', 'config', 'weight', 'provider', 'metric', 'transform']
const READS_OUTPUT = ['equals', 'one_of', 'contains', 'regex', 'json_schema', 'length', 'judge', 'similar']

/** The properties that the test's assertions stand for, and the assertions that stand for none. */
export async function convertAssertions(
  subject: Subject,
  conversion: Conversion,
): Promise<{ converted: Converted[]; unconverted: Json[] }> {
  const found = { converted: [] as Converted[], unconverted: [] as Json[] }

  async function add(written: Entry, outer: Standing): Promise<void> {
    const done = await conversion.attempt(written, 'An assertion', async () => {
      const entry = conversion.followed(written)
      const { type, threshold, weight } = fieldsOf(entry.value)
      const standing = { ...outer, isWeightless: outer.isWeightless || weight === 0 }
      if (type !== 'assert-set') return found.converted.push(await convertOne(entry, standing, subject, conversion))
      conversion.noteOtherKeys(entry, ['type', 'assert', 'threshold', 'weight'])
      if (threshold !== undefined) noteScore(entryAt(entry, 'threshold'), conversion)
      standing.isScored ||= threshold !== undefined
      for (const inner of itemsOf(entryAt(entry, 'assert'))) await add(inner, standing)
      return true
    })
    if (!done) found.unconverted.push(written.value)
  }

  const { threshold } = subject.test.settings
  if (threshold) noteScore(threshold, conversion)
  const ofTest = { isScored: threshold !== undefined, isWeightless: false }
  for (const assertion of subject.test.assertions) await add(assertion, ofTest)
  return found
}

function noteScore(threshold: Entry, conversion: Conversion): void {
  conversion.note(
    threshold.placeOf([]),
    'Scores are not averaged, so this `threshold` was left out. Each assertion under it is a rate of its own.',
    'Make those `blocking` that must always hold.',
  )
}

async function convertOne(
  entry: Entry,
  { isScored, isWeightless }: Standing,
  subject: Subject,
  conversion: Conversion,
): Promise<Converted> {
  const { type = '', value: written, threshold, config, metric, transform } = fieldsOf(entry.value)
  const forbidden = asText(type).startsWith('not-')
  const base = asText(type).replace(/^not-/, '')
  const kind = ASSERTION_KINDS.get(base)
  if (!kind) throw new Unconvertible(`No oracle does what ${code(base)} does.`, 'Write it as a `custom` oracle.')

  const transforms = [...subject.transforms, ...(transform ? [asText(transform).trim()] : [])]
  const value = await assertionValue(written, base, subject.input, conversion)
  const bound = typeof threshold === 'number' ? threshold : undefined
  const { oracle, ...plain } = kind.convert({ value, threshold: bound, config, transforms, conversion })
  const path = READS_OUTPUT.includes(asText(oracle)) && !('path' in plain) ? pathOf(transforms) : undefined
  const options = {
    ...(path && { path }),
    ...(mapStrings(plain, withoutTemplates) as JsonObject),
    ...graderOf(asText(oracle), entry, subject.test, conversion),
  }
  await refuseUnusable(asText(oracle), options, conversion)

  const caveat = kind.caveat ?? (oracle === 'judge' && bound !== undefined && 'Its `threshold` is now a yes or a no.')
  if (caveat)
    conversion.note(entry.placeOf([]), `${code(base)} is not quite the same. ${caveat}`, 'Check the property.')
  conversion.noteOtherKeys(entry, KEYS)
  const severity = kind.isNoisy || isScored ? 'distributional' : 'blocking'
  return {
    name: slugOf(asText(metric ?? '')) || slugOf(asText(type)),
    forbidden,
    keys: { severity, oracle: oracle!, ...options, ...(isWeightless && { enforce: false }) },
  }
}

/** What the loader would refuse is listed instead, so that the rest of the suite runs. */
async function refuseUnusable(oracle: string, options: JsonObject, { layout, models }: Conversion): Promise<void> {
  // Its file is not written yet.
  if (oracle === 'custom') return
  const suite = { dir: layout.dir, models: models as never, claims: {} }
  const inspection = await inspectOracle(oracle, options, suite, { relation: false })
  const issues = inspection.issues.length > 0 ? inspection.issues : inspection.forCase({ input: {} }).issues
  if (issues.length > 0) throw new UsageError(issues.map(({ message, remedy }) => ({ message, remedy })))
}

/** An assertion's value, with its files read and its variables filled in. */
async function assertionValue(
  value: Json | undefined,
  type: string,
  input: JsonObject,
  conversion: Conversion,
): Promise<Json | undefined> {
  if (value === undefined || value === null) return undefined
  if (typeof value === 'string' && value.startsWith('package:')) throw computed(value)
  if (isFileReference(value) && (type === 'javascript' || type === 'python')) return value
  if (type === 'is-json' && typeof value === 'string') {
    if (isFileReference(value)) return conversion.fromSuite(dataFile(value, conversion))
    return (await onlyDocument('schema.yml', render(value, input))).value
  }

  async function filled(item: Json): Promise<Json> {
    if (!isFileReference(item)) return typeof item === 'string' ? render(item, input) : item
    const file = dataFile(item, conversion)
    return /\.(json|ya?ml)$/i.test(file) ? readData(file) : readText(file).trim()
  }
  return Array.isArray(value) ? Promise.all(value.map(filled)) : filled(value)
}

function dataFile(reference: string, { dir }: Conversion): string {
  if (isCode(reference)) throw computed(reference)
  return findFiles(reference, dir)[0]!
}

function computed(reference: string): Unconvertible {
  return new Unconvertible(`${code(reference)} computes its value.`, 'Write it as a `custom` oracle.')
}

/** For each oracle that calls a model: its key in promptfoo's mapping of graders, and what it gets without one. */
const GRADERS = new Map([
  ['judge', { key: 'text', name: 'judge', fallback: 'openai:chat:{{ env.JUDGE_MODEL }}' }],
  ['similar', { key: 'embedding', name: 'embeddings', fallback: 'openai:embedding:text-embedding-3-large' }],
])

/** The option `model` of an oracle that calls one, which is added to `models`. */
function graderOf(oracle: string, assertion: Entry, test: Test, conversion: Conversion): JsonObject {
  const grader = GRADERS.get(oracle)
  if (!grader) return {}
  const own = entryAt(assertion, 'provider')
  const given = own.value === null ? { value: test.options.provider ?? null, placeOf: () => test.place } : own
  const { text, embedding } = fieldsOf(given.value)
  const named = (text ?? embedding) ? entryAt(given, grader.key) : given
  const provider = named.value === null ? undefined : readProvider(named, conversion)
  if (provider && (oracle === 'similar') === provider.id.includes(':embedding'))
    return { model: addModel(provider, conversion, grader.name) }

  const entry = { value: grader.fallback, placeOf: () => conversion.config.placeOf([]) }
  if (oracle === 'judge')
    conversion.note(entry.placeOf(), 'No grader is named.', 'Name a dated model under `models`, or set `JUDGE_MODEL`.')
  return { model: addModel(readProvider(entry, conversion), conversion, grader.name) }
}
