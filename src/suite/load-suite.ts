import fs from 'node:fs'
import path from 'node:path'
import { hostFor, type Host } from '../domain/host.ts'
import { isObject, type JsonObject } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import type { Entry } from '../files/entry.ts'
import { onlyDocument } from '../files/read-data.ts'
import { readText } from '../files/read-text.ts'
import { suggestFile } from '../files/text/unreadable.ts'
import { repositoryRoot } from '../processes/git.ts'
import { secretsIn } from '../redaction/secrets.ts'
import { caseEntries } from './load/case-entries.ts'
import { checkDuplicateIds } from './load/check-duplicate-ids.ts'
import { checkNames } from './load/check-names.ts'
import { knownDefaults } from './load/known-defaults.ts'
import { type ReadCase, readCase } from './load/read-case.ts'
import { type Defaults, readDefaults, type SuiteFields } from './load/read-defaults.ts'
import { suiteWarnings } from './load/suite-warnings.ts'
import { withVariant } from './load/variant.ts'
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
