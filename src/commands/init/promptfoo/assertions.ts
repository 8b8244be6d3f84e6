import { asText, type Json, type JsonObject } from '../../../domain/json.ts'
import { UsageError } from '../../../domain/problem.ts'
import { code } from '../../../domain/text.ts'
import { type Entry, entryAt, itemsOf } from '../../../files/entry.ts'
import { onlyDocument, readData } from '../../../files/read-data.ts'
import { readText } from '../../../files/read-text.ts'
import { inspectOracle } from '../../../oracles/inspect-oracle.ts'
import { slugOf } from '../slug.ts'
import { ASSERTION_KINDS } from './assertion-kinds.ts'
import { type Conversion, fieldsOf, isFileReference, Unconvertible } from './conversion.ts'
import { findFiles, isCode } from './find-files.ts'
import { graderOf } from './graders.ts'
import { mapTexts, render, withoutTemplates } from './nunjucks.ts'
import type { Test } from './read-tests.ts'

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
  transforms: Json[]
}

const KEYS = ['type', 'value', 'threshold', 'config', 'weight', 'provider', 'metric', 'transform']
const FIELD = /^(?:return\s+)?(?:JSON\.parse\(output\)|output)((?:\.(?!length\b)[a-z_]\w*|\[\d+\])*);?$/i
const WITH_PATH = ['equals', 'contains', 'regex', 'json_schema', 'length', 'judge', 'similar']

/** The properties that the test's assertions stand for, and the assertions that stand for none. */
export async function convertAssertions(
  subject: Subject,
  conversion: Conversion,
): Promise<{ converted: Converted[]; unconverted: Json[] }> {
  const found = { converted: [] as Converted[], unconverted: [] as Json[] }

  async function add(written: Entry, isScored: boolean): Promise<void> {
    const done = await conversion.attempt(written, 'An assertion', async () => {
      const entry = conversion.followed(written)
      const { type, threshold } = fieldsOf(entry.value)
      if (type !== 'assert-set') return found.converted.push(await convertOne(entry, isScored, subject, conversion))
      conversion.noteOtherKeys(entry, ['type', 'assert', 'threshold'])
      if (threshold !== undefined) noteScore(entryAt(entry, 'threshold'), conversion)
      for (const inner of itemsOf(entryAt(entry, 'assert'))) await add(inner, isScored || threshold !== undefined)
      return true
    })
    if (!done) found.unconverted.push(written.value)
  }

  const { threshold } = subject.test.settings
  if (threshold) noteScore(threshold, conversion)
  for (const assertion of subject.test.assertions) await add(assertion, threshold !== undefined)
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
  isScored: boolean,
  subject: Subject,
  conversion: Conversion,
): Promise<Converted> {
  const { type = '', threshold, config, weight, metric, transform } = fieldsOf(entry.value)
  const forbidden = asText(type).startsWith('not-')
  const base = asText(type).replace(/^not-/, '')
  const kind = ASSERTION_KINDS.get(base)
  if (!kind) throw new Unconvertible(`No oracle does what ${code(base)} does.`, 'Write it as a `custom` oracle.')

  const path = pathOf([...subject.transforms, ...(transform ? [transform] : [])])
  const value = await valueOf(entry, base, subject.input, conversion)
  const bound = typeof threshold === 'number' ? threshold : undefined
  const { oracle, ...plain } = kind.convert({ value, threshold: bound, config, conversion })
  if (path && !WITH_PATH.includes(asText(oracle)) && !asText(oracle).endsWith('_budget'))
    throw new Unconvertible('It looks at a transformed output.', 'Do the same in a `custom` oracle.')
  const options = {
    ...(path && WITH_PATH.includes(asText(oracle)) && { path }),
    ...(mapTexts(plain, withoutTemplates) as JsonObject),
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
    keys: { severity, oracle: oracle!, ...options, ...(weight === 0 && { enforce: false }) },
  }
}

/** Transforms that only pick a field are a `path`. */
function pathOf(transforms: Json[]): string | undefined {
  const steps = transforms.map((transform) => {
    const step = FIELD.exec(asText(transform).trim())?.[1]
    if (step !== undefined) return step
    throw new Unconvertible('It looks at the output of a `transform`.', 'Transform the output in the target.')
  })
  return steps.join('') ? `output${steps.join('')}` : undefined
}

async function valueOf(
  entry: Entry,
  type: string,
  input: JsonObject,
  conversion: Conversion,
): Promise<Json | undefined> {
  const { value } = fieldsOf(entry.value)
  if (value === undefined || value === null) return undefined
  if (isFileReference(value)) {
    if (type === 'javascript' || type === 'python') return value
    if (isCode(value)) throw new Unconvertible(`${code(value)} computes its value.`, 'Write it as a `custom` oracle.')
    const [file = ''] = findFiles(value, conversion.dir)
    if (type === 'is-json') return conversion.fromSuite(file)
    return /\.(json|ya?ml)$/i.test(file) ? readData(file) : readText(file).trim()
  }
  if (type === 'is-json' && typeof value === 'string') return (await onlyDocument('schema.yml', value)).value
  const filled = (item: Json): Json => (typeof item === 'string' ? render(item, input) : item)
  return Array.isArray(value) ? value.map(filled) : filled(value)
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
