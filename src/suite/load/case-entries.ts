import fs from 'node:fs'
import path from 'node:path'
import { asText, isObject, type JsonObject, jsonText } from '../../domain/json.ts'
import { LIMITS } from '../../domain/limits.ts'
import { UsageError } from '../../domain/problem.ts'
import { relativePath } from '../../domain/relative-path.ts'
import { clip, code } from '../../domain/text.ts'
import { type Entry, entryAt, itemsOf } from '../../files/entry.ts'
import { formatOf } from '../../files/format.ts'
import { tooManyCases } from '../../files/limit-problems.ts'
import { readEntries } from '../../files/read-entries.ts'
import { suggestFile } from '../../files/text/unreadable.ts'
import { caseSchema } from '../schema/case-schema.ts'
import { caseFromRow } from './case-from-row.ts'
import { guessMapping, idFromInput, mappedCases, readRows } from './datasets.ts'
import type { Diagnostics } from './diagnostics.ts'
import type { Defaults } from './read-defaults.ts'
import { testEntries } from './test-entries.ts'

export interface CaseEntries {
  /** Every case that the suite holds or names, unread, in the order of `cases`. */
  entries: Entry<JsonObject>[]
  emptyFiles: string[]
}

export async function caseEntries(suiteFile: string, defaults: Defaults): Promise<CaseEntries> {
  const { diagnostics, view } = defaults.loading
  const items = defaults.fields.cases === undefined ? [] : itemsOf(entryAt(defaults.level.entry, 'cases'))
  const taken = new Set([suiteFile])
  for (const { value } of items.filter(isExclusion)) {
    for (const file of (await caseFiles((value as string).slice(1), view.dir)).files) taken.add(file)
  }

  const entries: Entry[] = (await testEntries(defaults)) ?? []
  const emptyFiles: string[] = []
  for (const item of items.filter((one) => !isExclusion(one))) {
    if (isObject(item.value) && item.value.from !== undefined) {
      for (const entry of await datasetCases(item as Entry<JsonObject>, defaults)) entries.push(entry)
      continue
    }
    if (typeof item.value !== 'string') {
      entries.push(item)
      continue
    }
    for (const file of await filesOf(item as Entry<string>, defaults)) {
      if (taken.has(file) || entries.length > LIMITS.cases) continue
      taken.add(file)
      const cases = await casesIn(file, defaults)
      for (const entry of cases) entries.push(entry)
      if (cases.length === 0) emptyFiles.push(file)
    }
  }
  if (entries.length > LIMITS.cases) {
    diagnostics.addError(new UsageError(tooManyCases(entries[LIMITS.cases]!.placeOf([]))))
    return { entries: [], emptyFiles }
  }
  return { entries: entries.filter((entry) => isCase(entry, diagnostics)), emptyFiles }
}

function isExclusion({ value }: Entry): boolean {
  return typeof value === 'string' && value.startsWith('!')
}

async function filesOf(item: Entry<string>, { loading: { diagnostics, view } }: Defaults): Promise<string[]> {
  const pattern = item.value
  const isPath = pattern.trim() !== '' && pattern.length <= 4096 && !pattern.includes('\0')
  const { files, isLiteral } = isPath ? await caseFiles(pattern, view.dir) : { files: [], isLiteral: true }
  if (files.length > 0) return files
  const name = code(clip(pattern, 200))
  const near = isLiteral ? suggestFile(path.resolve(view.dir, pattern.replaceAll('\\', '/'))) : undefined
  diagnostics.add(
    item.placeOf([]),
    isLiteral ? `The case file ${name} does not exist.` : `${name} finds no case file.`,
    near ?? 'Give the path from the folder of the suite file, and check its extension.',
  )
  return []
}

async function datasetCases(item: Entry<JsonObject>, defaults: Defaults): Promise<Entry[]> {
  const [, name = '', part] = /^(.*?)(?:(?<=\.\w{2,6})#(.+))?$/s.exec(asText(item.value.from))!
  const cases: Entry[][] = []
  for (const file of await filesOf({ ...entryAt(item, 'from'), value: name }, defaults)) {
    try {
      cases.push(await mappedCases(item, file, part, defaults.fields.encoding))
    } catch (error) {
      defaults.loading.diagnostics.addError(error)
    }
  }
  return cases.flat()
}

async function casesIn(file: string, defaults: Defaults): Promise<Entry[]> {
  const { diagnostics, view } = defaults.loading
  const { encoding } = defaults.fields
  try {
    const entries = await readEntries(file, { keyColumn: ['id', 'input'], encoding, maxCases: LIMITS.cases }).catch(
      async (error: unknown) => {
        if (error instanceof UsageError && error.message.includes('has no header'))
          await refuseDataset(file, defaults, 2)
        throw error
      },
    )
    if (entries[0] && isForeign(entries[0])) await refuseDataset(file, defaults, 1)
    const cases = entries.flatMap((entry) => unwrapped(entry, diagnostics))
    if (cases.length === 0) {
      const message = `The case file ${code(path.relative(view.dir, file))} holds no case.`
      diagnostics.warn('empty_case_file', message, 'Write its cases, or delete it.')
    }
    // Where other cases have an id, or people write them by hand, a missing one is a slip.
    if (formatOf(file) === 'yaml' || cases.some(({ value }) => !isObject(value) || 'id' in value)) return cases
    const ids = new Set<string>()
    return cases.map((entry) => ({
      ...entry,
      value: { id: idFromInput(entry.value as JsonObject, ids), ...(entry.value as JsonObject) },
    }))
  } catch (error) {
    diagnostics.addError(error)
    return []
  }
}

/** Whether a record is another tool's, and not a case with a slip in it. */
function isForeign({ value }: Entry): boolean {
  if (!isObject(value)) return false
  if (Array.isArray(value.cases))
    return isObject(value.cases[0]) && 'inputs' in value.cases[0] && !('id' in value.cases[0])
  const unknown = Object.keys(value).filter((key) => !Object.hasOwn(caseSchema.shape, key) && key !== '$schema')
  const hasInput = 'input' in value || 'turns' in value
  return 'id' in value
    ? !hasInput && unknown.some((key) => /^(?:inputs|question|query|prompt|user_input)$/.test(key))
    : unknown.some((key) => key !== 'ID' && key !== 'Id')
}

async function refuseDataset(file: string, { fields, loading }: Defaults, leastColumns: number): Promise<void> {
  const rows = await readRows(file, undefined, fields.encoding)
  const mapping = guessMapping(relativePath(loading.view.dir, file), rows)
  if (Object.keys(rows[0]?.value ?? {}).length < leastColumns || !(mapping.input ?? mapping.turns)) return
  throw new UsageError({
    place: rows[0]!.placeOf([]),
    message: 'This file has names of its own for its columns, so it needs a mapping.',
    remedy: `In \`cases\`, replace its name with: ${jsonText(mapping, 1)
      .replaceAll(/\n */g, ' ')
      .replaceAll(/"(\w+)":/g, '$1:')}`,
  })
}

/** A file may keep its list under `cases`, as the suite does. */
function unwrapped(entry: Entry, diagnostics: Diagnostics): Entry[] {
  const { value } = entry
  if (!isObject(value)) return [entry]
  if (entry.columnPlace) return [caseFromRow(entry as Entry<JsonObject>, diagnostics)]
  const isWrapper =
    Array.isArray(value.cases) && Object.keys(value).every((key) => key === 'cases' || key === '$schema')
  return isWrapper ? itemsOf(entryAt(entry, 'cases')) : [entry]
}

function isCase(entry: Entry, diagnostics: Diagnostics): entry is Entry<JsonObject> {
  if (isObject(entry.value)) return true
  diagnostics.add(
    entry.placeOf([]),
    'A case must be a mapping of keys.',
    'Write it like `{ id: greeting, input: Hello }`.',
  )
  return false
}

const NEVER_CASES = ['**/node_modules/**', '**/.passband/**']

/** The files that an item of `cases` names, in a fixed order. It is a file, a folder or a glob. */
async function caseFiles(pattern: string, dir: string): Promise<{ files: string[]; isLiteral: boolean }> {
  const portable = pattern.replaceAll('\\', '/')
  // A name may hold a glob's signs, and macOS stores accents as separate marks.
  const spellings = [portable, portable.normalize('NFC'), portable.normalize('NFD')]
  const literal = spellings.map((name) => path.resolve(dir, name)).find((file) => fs.existsSync(file))
  if (literal && !fs.statSync(literal).isDirectory()) return { files: [literal], isLiteral: true }
  if (!literal && !/[*?[{(]/.test(portable)) return { files: [], isLiteral: true }

  const { glob } = await import('tinyglobby')
  const options = { cwd: literal ?? dir, absolute: true, ignore: NEVER_CASES, expandDirectories: false }
  const found = await glob(literal ? '**' : spellings, options)
  const namesExtension = /\.\w+$/.test(portable) && !literal
  const files = found
    .filter((file) => (namesExtension || formatOf(file) !== undefined) && !isLockFile(file))
    .toSorted()
    .map((file) => path.resolve(file))
  return { files, isLiteral: false }
}

/** Excel keeps one beside a file that is open. */
function isLockFile(file: string): boolean {
  return path.basename(file).startsWith('~$')
}
