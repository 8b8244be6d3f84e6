import fs from 'node:fs'
import path from 'node:path'
import type { Host } from '../domain/host.ts'
import { type Problem, UsageError } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { repositoryRoot } from '../processes/git.ts'
import { editorSchemas, type EditorSchemas } from './init/editor-schemas.ts'
import type { Layout, NewFile } from './init/layout.ts'
import { installedAction, type Language, LANGUAGES, languagesOf, mainBranch, promptfooConfig } from './init/project.ts'
import { datasetIn, starter } from './init/starter.ts'
import { type Survey, survey } from './init/survey.ts'
import { jobName, UNKNOWN_ACTION, workflow } from './init/workflow.ts'
import { ignoreOutput, writeNew, type Written } from './init/write-new.ts'

export interface InitOptions {
  /** The suite to write. Like `out` and `from`, an absolute path. */
  suite: string
  out: string
  /** A dataset to map, or a promptfoo configuration to convert. */
  from?: string
  language?: Language
  /** What the workflow `uses`. */
  action?: string
  workflow: boolean
  /** Absent without a terminal. An empty answer stands for the default. */
  ask?: (question: string) => Promise<string>
}

export interface Initialised {
  written: Written[]
  /** The new target, and its line that is left to write. */
  target?: string
  targetLine?: number
  found: Survey
  /** What a conversion left out or changed. */
  notes: Problem[]
  /** The variables that the new suite reads. */
  variables: string[]
  isConverted: boolean
  /** A promptfoo configuration beside the new suite, which was not converted. */
  convertible?: string
  workflow?: { file: string; job: string; branch: string; lacksOwner: boolean }
}

interface Draft extends Pick<Initialised, 'target' | 'targetLine' | 'notes' | 'variables'> {
  files: NewFile[]
}

const ACTION = /^\w[\w-]*\/[\w./-]+@[\w./-]+$/

/** Writes what a project lacks for its first gate. A file that exists is never replaced. */
export async function init(options: InitOptions, host: Host): Promise<Initialised> {
  const layout = await layoutOf(options, host)
  const hasSuite = fs.existsSync(layout.suite)
  checkOptions(options, hasSuite)
  const convertible = hasSuite || options.from !== undefined ? undefined : promptfooConfig(layout)
  const from = options.from ?? (await chooseConversion(convertible, options.ask))
  const found = await survey(layout, options.language)
  const application = { ...layout, dir: found.dir }
  const language =
    options.language ??
    found.entry?.language ??
    (await chooseLanguage(languagesOf(application), hasSuite ? undefined : options.ask))
  const schemas = editorSchemas(layout)
  const { files, ...draft } = hasSuite
    ? { files: [{ file: layout.suite, text: '' }], notes: [], variables: [] }
    : await draftSuite(from, layout, language, found, schemas)

  let planned: Initialised['workflow']
  if (options.workflow) {
    const branch = await mainBranch(layout.root)
    const choices = { language, branch, secrets: draft.variables, action: UNKNOWN_ACTION }
    const { file } = workflow(application, choices)
    if (!fs.existsSync(file)) {
      choices.action = options.action ?? installedAction(layout) ?? (await chooseAction(options.ask))
      planned = { file, job: jobName(layout), branch, lacksOwner: choices.action === UNKNOWN_ACTION }
    }
    files.push(workflow(application, choices))
  }

  host.signal.throwIfAborted()
  const written = [...files.map(writeNew), ...(await ignoreOutput(layout))]
  for (const schema of schemas.files) writeNew(schema)
  return {
    ...draft,
    written,
    isConverted: from !== undefined,
    convertible: from === undefined ? convertible : undefined,
    found,
    workflow: planned,
  }
}

async function layoutOf({ suite, out }: InitOptions, { cwd }: Host): Promise<Layout> {
  const dir = path.dirname(suite)
  let existing = dir
  while (!fs.existsSync(existing)) existing = path.dirname(existing)
  return { suite, dir, out, root: (await repositoryRoot(existing)) ?? cwd }
}

function checkOptions({ suite, from, action }: InitOptions, hasSuite: boolean): void {
  const place = { file: suite }
  if (action !== undefined && !ACTION.test(action))
    throw new UsageError({
      message: `${code(action)} names no Action.`,
      remedy: `Write it like ${code(UNKNOWN_ACTION)}.`,
    })
  if (from !== undefined && hasSuite)
    throw new UsageError({ place, message: 'This suite exists already.', remedy: 'Name a new file with `--config`.' })
  if (!hasSuite && !/\.ya?ml$/i.test(suite))
    throw new UsageError({ place, message: 'A new suite is written in YAML.', remedy: 'End its name in `.yml`.' })
}

async function draftSuite(
  from: string | undefined,
  layout: Layout,
  language: Language,
  found: Survey,
  schemas: EditorSchemas,
): Promise<Draft> {
  const dataset = from === undefined ? undefined : await datasetIn(from, layout)
  if (from !== undefined && !dataset)
    return (await import('./init/promptfoo/convert.ts')).convert(from, layout, schemas)
  const { files, target } = starter(layout, language, found, schemas, dataset)
  const line = found.entry
    ? target.line
    : target.text.split('\n').findIndex((one) => one.includes('Call your application')) + 1
  return { files, target: target.file, targetLine: line, notes: [], variables: found.keys }
}

async function chooseConversion(file: string | undefined, ask: InitOptions['ask']): Promise<string | undefined> {
  if (!file || !ask) return undefined
  return /^n/i.test(await ask(`Convert ${path.basename(file)}? (yes) `)) ? undefined : file
}

async function chooseLanguage(found: Language[], ask: InitOptions['ask']): Promise<Language> {
  const likeliest = found[0] ?? 'node'
  if (!ask || found.length === 1) return likeliest
  for (;;) {
    const answer = (await ask(`Does the application run on node or python? (${likeliest}) `)).toLowerCase()
    const language = answer === '' ? likeliest : LANGUAGES.find((name) => name.startsWith(answer))
    if (language) return language
  }
}

async function chooseAction(ask: InitOptions['ask']): Promise<string> {
  for (;;) {
    const owner = await ask?.('Which GitHub account hosts Passband, as in OWNER/passband? (fill in later) ')
    if (!owner) return UNKNOWN_ACTION
    const action = [owner, `${owner}@v1`, `${owner}/passband@v1`].find((name) => ACTION.test(name))
    if (action) return action
  }
}
