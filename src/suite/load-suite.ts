import fs from 'node:fs'
import path from 'node:path'
import { type Host, hostFor } from '../domain/host.ts'
import { isObject, type Json, type JsonObject } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import { type Entry, valueAt } from '../files/entry.ts'
import { onlyDocument } from '../files/read-data.ts'
import { readText } from '../files/read-text.ts'
import { suggestFile } from '../files/text/unreadable.ts'
import { repositoryRoot } from '../processes/git.ts'
import { secretsIn } from '../redaction/secrets.ts'
import { TARGETS } from '../targets/list.ts'
import { caseEntries } from './load/case-entries.ts'
import { checkNames } from './load/check-names.ts'
import { knownDefaults } from './load/known-defaults.ts'
import type { Loading } from './load/loading.ts'
import { readCase, type ReadCase } from './load/read-case.ts'
import { type Defaults, readDefaults, type SuiteFields } from './load/read-defaults.ts'
import { suiteWarnings } from './load/suite-warnings.ts'
import { readEnvFiles, secretsInEnvFiles } from './variables/env-files.ts'

/** Reads a suite and its cases. Throws a `UsageError` with every problem that they have. */
export async function loadSuite(suiteFile: string, host: Host, variant?: string): Promise<Suite> {
  const file = path.resolve(host.cwd, suiteFile.replaceAll('\\', '/'))
  const dir = path.dirname(file)
  const written = await readSuiteFile(file)
  const entry = variant === undefined ? written : withVariant(written, variant)
  const env = await readEnvFiles(dir, host.env)
  const defaults = await readDefaults(entry, dir, hostFor({ env }, host))
  const { cases, emptyFiles } = await readCases(file, defaults)
  const { diagnostics, view } = defaults.loading
  diagnostics.throwIfAny(file)

  const fields = defaults.fields as SuiteFields
  const { level } = defaults
  const root = (await repositoryRoot(dir)) ?? host.cwd
  const used = new Set(cases.flatMap((read) => read.case?.files ?? []))
  const cwds = new Set(cases.map((read) => read.case?.target.cwd ?? ''))
  const appDirs = [dir, root, ...cwds, ...[...used].map((one) => path.dirname(one))]
  const suite: Suite = {
    name: fields.name ?? defaultName(file, root),
    file,
    dir,
    root,
    cases: cases.flatMap((read) => read.case ?? []),
    select: fields.select,
    ignore: fields.ignore,
    scope: fields.scope,
    always: fields.always,
    gate: fields.gate,
    budget: fields.budget,
    waivers: fields.waivers.map((waiver, index) => ({ ...waiver, place: entry.placeOf(['waivers', index]) })),
    claims: view.claims,
    metrics: fields.metrics ?? {},
    models: view.models,
    redact: fields.redact,
    properties: level.properties.flatMap(({ sound }) => sound?.property ?? []),
    files: level.hookFiles,
    emptyCaseFiles: emptyFiles,
    written: entry.value,
    env,
    // A value that the job's own variable hides may still be loaded by the application.
    secrets: [
      ...new Set([
        ...diagnostics.secrets,
        ...secretsIn(env),
        ...(await secretsInEnvFiles(appDirs.map((one) => path.resolve(dir, one)))),
      ]),
    ],
    warnings: diagnostics.warnings,
    ...level.hooks,
  }
  knownDefaults.set(entry.value, defaults)
  return { ...suite, warnings: [...suite.warnings, ...suiteWarnings(suite)] }
}

async function readSuiteFile(file: string): Promise<Entry<JsonObject>> {
  if (!fs.existsSync(file)) {
    const remedy = [suggestFile(file), 'Name the suite with `--config`, or start one with `passband init`.']
    throw new UsageError({
      place: { file },
      message: 'The suite file does not exist.',
      remedy: remedy.join(' ').trim(),
    })
  }
  const entry = await onlyDocument(file, readText(file))
  if (isObject(entry.value)) return entry as Entry<JsonObject>
  throw new UsageError({
    place: entry.placeOf([]),
    message: 'A suite must be a mapping of keys.',
    remedy: 'Give it `target`, `cases` and properties. A file of cases is named under `cases`.',
  })
}

async function readCases(file: string, defaults: Defaults): Promise<{ cases: ReadCase[]; emptyFiles: string[] }> {
  const { diagnostics, host } = defaults.loading
  const reportedBefore = diagnostics.reported
  const { entries, emptyFiles } = await caseEntries(file, defaults)
  // A file that did not load may hold any slice or case.
  const areAllHere = diagnostics.reported === reportedBefore && defaults.fields.cases !== undefined

  const cases: ReadCase[] = []
  for (const entry of entries) cases.push(await readCase(entry, defaults))
  host.signal.throwIfAborted()

  checkDuplicateIds(cases, defaults.loading)
  if (areAllHere && cases.length > 0) checkNames(cases, defaults)
  else if (areAllHere) {
    const remedy = 'Add a case, such as `{ id: greeting, input: Hello }`, or name a file that holds some.'
    diagnostics.add(defaults.level.entry.placeOf(['cases']), 'The suite has no cases.', remedy)
  }
  return { cases, emptyFiles }
}

/** The same in every clone, and different for each suite of a repository. */
function defaultName(file: string, root: string): string {
  const { dir, name } = path.parse(path.relative(root, file))
  const folders = dir.split(path.sep).filter((folder) => folder !== '' && folder !== '..')
  return (folders.length > 0 && name === 'passband' ? folders : [...folders, name]).join('/')
}

function checkDuplicateIds(cases: ReadCase[], { diagnostics, view }: Loading): void {
  const firsts = new Map<string, Entry>()
  for (const { id, entry } of cases) {
    if (id === undefined) continue
    const first = firsts.get(id)?.placeOf(['id'])
    if (!first) firsts.set(id, entry)
    else {
      const where = `${path.relative(view.dir, first.file)}:${first.line}`
      diagnostics.add(
        entry.placeOf(['id']),
        `The id ${code(id)} is already taken, at ${where}.`,
        'Give each case its own id.',
      )
    }
  }
}

/** The suite file as it would be with one of its `variants` written in. */
function withVariant(suite: Entry<JsonObject>, name: string): Entry<JsonObject> {
  const variant = (valueAt(suite.value, ['variants', name]) ?? {}) as JsonObject
  const kindOf = ({ target }: JsonObject): string | undefined =>
    TARGETS.find((kind) => valueAt(target, [kind.name]) !== undefined)?.name
  const isOtherKind = (kindOf(variant) ?? kindOf(suite.value)) !== kindOf(suite.value)
  return {
    value: merged(isOtherKind ? { ...suite.value, target: {} } : suite.value, variant) as JsonObject,
    placeOf: (path) => suite.placeOf(valueAt(variant, path) === undefined ? path : ['variants', name, ...path]),
  }
}

/** A null takes the key away. */
function merged(under: Json | undefined, over: Json): Json {
  if (!isObject(under) || !isObject(over)) return over
  const entries = Object.entries({ ...under, ...over }).filter(([key]) => over[key] !== null)
  return Object.fromEntries(
    entries.map(([key, value]) => [key, Object.hasOwn(over, key) ? merged(valueAt(under, [key]), value) : value]),
  )
}
