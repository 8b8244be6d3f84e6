import path from 'node:path'
import { isObject, type Json, type JsonObject } from '../../../domain/json.ts'
import type { Place } from '../../../domain/problem.ts'
import { code } from '../../../domain/text.ts'
import { type Entry, entryAt, itemsOf } from '../../../files/entry.ts'
import { parseDocuments } from '../../../files/parse-documents.ts'
import { readData } from '../../../files/read-data.ts'
import { readText } from '../../../files/read-text.ts'
import { type Conversion, fieldsOf, Unconvertible } from './conversion.ts'
import { csvTests } from './csv-tests.ts'
import { findFiles } from './find-files.ts'

export interface Test {
  place: Place
  description?: string
  vars: JsonObject
  assertions: Entry[]
  options: JsonObject
  metadata: JsonObject
  /** The keys that are taken as they are, each with its place. */
  settings: Partial<Record<(typeof SETTINGS)[number], Entry>>
}

const SETTINGS = ['provider', 'providers', 'prompts', 'providerOutput', 'threshold'] as const
const KEYS = ['description', 'vars', 'assert', 'options', 'metadata', ...SETTINGS]
const OPTIONS = ['prefix', 'suffix', 'provider', 'transform', 'repeat', 'disableVarExpansion', 'disableDefaultAsserts']

/** The tests of a list, a file or a glob. */
export async function readTests(written: Entry, conversion: Conversion): Promise<Test[]> {
  const tests: Test[] = []
  for (const item of await inlined(written, 'A file of tests', conversion)) {
    const test = await conversion.attempt(item, 'A test', () => readTest(conversion.followed(item), conversion))
    if (test) tests.push(test)
  }
  return tests
}

/** The tests of `scenarios`: each of their `tests` with each of their `config`s. */
export async function readScenarios(written: Entry, conversion: Conversion): Promise<Test[]> {
  const tests: Test[] = []
  for (const scenario of await inlined(written, 'A file of scenarios', conversion)) {
    conversion.noteOtherKeys(scenario, ['description', 'config', 'tests'])
    const own = await readTests(entryAt(scenario, 'tests'), conversion)
    for (const config of await readTests(entryAt(scenario, 'config'), conversion)) {
      tests.push(...(own.length > 0 ? own.map((test) => over(config, test)) : [config]))
    }
  }
  return tests
}

/** A test with what it inherits. */
export function over(base: Test, test: Test): Test {
  return {
    place: test.place,
    description: test.description ?? base.description,
    vars: { ...base.vars, ...test.vars },
    assertions: [...(test.options.disableDefaultAsserts === true ? [] : base.assertions), ...test.assertions],
    options: { ...base.options, ...test.options },
    metadata: { ...base.metadata, ...test.metadata },
    settings: { ...base.settings, ...test.settings },
  }
}

/** The items of a list, with those of the files that it names in their place. */
export async function inlined(list: Entry, what: string, conversion: Conversion): Promise<Entry[]> {
  const items: Entry[][] = []
  for (const item of itemsOf(list)) {
    const reference = typeof item.value === 'string' ? item.value : fieldsOf(item.value).path
    if (typeof reference !== 'string') items.push([item])
    else items.push((await conversion.attempt(item, what, () => itemsIn(reference, conversion))) ?? [])
  }
  return items.flat()
}

async function itemsIn(reference: string, conversion: Conversion): Promise<Entry[]> {
  const items: Entry[][] = []
  for (const file of findFiles(reference.replace(/(?<=\.\w+)[:#]\w+$/, ''), conversion.dir)) {
    if (/\.csv$/i.test(file)) items.push(csvTests(file))
    else if (/\.(ya?ml|jsonl?)$/i.test(file))
      items.push((await parseDocuments(file, readText(file))).flatMap((document) => itemsOf(document)))
    else throw new Unconvertible(`${code(reference)} is not YAML, JSON or CSV.`, 'Save what it holds in one of them.')
  }
  return items.flat()
}

async function readTest(entry: Entry, conversion: Conversion): Promise<Test> {
  if (!isObject(entry.value)) throw new Unconvertible('It is not a mapping.', 'Give it `vars` and `assert`.')
  const { description, vars, options, metadata } = fieldsOf(entry.value)
  conversion.noteOtherKeys(entry, KEYS)
  conversion.noteOtherKeys(entryAt(entry, 'options'), OPTIONS)
  const settings = SETTINGS.map((key) => [key, entryAt(entry, key)] as const)
  const place = entry.placeOf([])
  return {
    place,
    description: typeof description === 'string' ? description : undefined,
    vars: await readVars(vars, path.dirname(place.file)),
    assertions: await inlined(entryAt(entry, 'assert'), 'A file of assertions', conversion),
    options: isObject(options) ? options : {},
    metadata: isObject(metadata) ? metadata : {},
    settings: Object.fromEntries(settings.filter(([, setting]) => setting.value !== null)),
  }
}

async function readVars(written: Json | undefined, dir: string): Promise<JsonObject> {
  const vars: JsonObject = {}
  for (const source of [written ?? {}].flat()) {
    const parts = typeof source === 'string' ? await Promise.all(findFiles(source, dir).map(readData)) : [source]
    if (!parts.every(isObject)) throw new Unconvertible('Its `vars` are not a mapping.', 'Write them as `name: value`.')
    Object.assign(vars, ...parts)
  }
  return vars
}
