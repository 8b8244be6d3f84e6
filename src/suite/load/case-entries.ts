import path from 'node:path'
import { isObject, type JsonObject } from '../../domain/json.ts'
import { LIMITS } from '../../domain/limits.ts'
import { UsageError } from '../../domain/problem.ts'
import { clip, code, listNames } from '../../domain/text.ts'
import { type Entry, entryAt, itemsOf } from '../../files/entry.ts'
import { tooManyCases } from '../../files/limit-problems.ts'
import { readEntries } from '../../files/read-entries.ts'
import { suggestFile } from '../../files/text/unreadable.ts'
import { caseFiles } from './case-files.ts'
import { caseFromRow } from './case-from-row.ts'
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
  const guessed: string[] = []
  const emptyFiles: string[] = []
  for (const item of items.filter((one) => !isExclusion(one))) {
    if (typeof item.value !== 'string') {
      entries.push(item)
      continue
    }
    for (const file of await filesOf(item as Entry<string>, defaults)) {
      if (taken.has(file) || entries.length > LIMITS.cases) continue
      taken.add(file)
      const { cases, guessedEncoding } = await casesIn(file, defaults)
      for (const entry of cases) entries.push(entry)
      if (cases.length === 0) emptyFiles.push(file)
      if (guessedEncoding) guessed.push(path.relative(view.dir, file))
    }
  }
  if (guessed.length > 0) {
    const message = `Not UTF-8, and so read as Windows-1252: ${listNames(guessed)}.`
    diagnostics.warn('encoding_guessed', message, "Save as UTF-8, or name the encoding in the suite's `encoding`.")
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

async function casesIn(file: string, defaults: Defaults): Promise<{ cases: Entry[]; guessedEncoding: boolean }> {
  const { diagnostics, view } = defaults.loading
  try {
    const { entries, guessedEncoding } = await readEntries(file, {
      keyColumn: 'id',
      encoding: defaults.fields.encoding,
      maxCases: LIMITS.cases,
    })
    const cases = entries.flatMap((entry) => unwrapped(entry, diagnostics))
    if (cases.length === 0) {
      const message = `The case file ${code(path.relative(view.dir, file))} holds no case.`
      diagnostics.warn('empty_case_file', message, 'Write its cases, or delete it.')
    }
    return { cases, guessedEncoding }
  } catch (error) {
    diagnostics.addError(error)
    return { cases: [], guessedEncoding: false }
  }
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
