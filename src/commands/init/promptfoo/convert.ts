import fs from 'node:fs'
import path from 'node:path'
import { canonicalJson, isObject, type JsonObject, jsonText } from '../../../domain/json.ts'
import { formatProblem, type Problem, UsageError } from '../../../domain/problem.ts'
import { relativePath } from '../../../domain/relative-path.ts'
import { freeName } from '../../../domain/text.ts'
import { type Entry, entryAt } from '../../../files/entry.ts'
import { onlyDocument } from '../../../files/read-data.ts'
import { readText } from '../../../files/read-text.ts'
import { yamlText } from '../../../files/yaml-text.ts'
import type { EditorSchemas } from '../editor-schemas.ts'
import type { Layout, NewFile } from '../layout.ts'
import type { Converted } from './assertions.ts'
import { type DraftCase, draftCases } from './cases.ts'
import { Conversion, fieldsOf } from './conversion.ts'
import { isCode } from './find-files.ts'
import { readPrompts } from './prompts.ts'
import { readProviders } from './providers.ts'
import { over, readScenarios, readTests } from './read-tests.ts'

interface ConvertedSuite {
  files: NewFile[]
  notes: Problem[]
  /** The environment variables that it needs. */
  variables: string[]
}

const KEYS = ['description', 'prompts', 'providers', 'targets', 'tests', 'defaultTest', 'scenarios', 'evaluateOptions']
/** These hold nothing by themselves: they are for editors, and for `$ref` to point into. */
const INERT_KEYS = ['$schema', 'assertionTemplates', 'definitions']

/** A promptfoo configuration as a suite, with a note for everything that is not the same in it. */
export async function convert(file: string, layout: Layout, { lines }: EditorSchemas): Promise<ConvertedSuite> {
  const conversion = new Conversion(layout, await readConfig(file))
  conversion.noteOtherKeys(conversion.config, [...KEYS, ...INERT_KEYS])
  const { target, lists, cases } = assemble(await casesOf(conversion), conversion)
  const { sampling, ...settings } = settingsOf(conversion)
  for (const own of [target, ...cases.map((one) => one.target)]) if (isObject(own)) Object.assign(own, settings)

  const { models } = conversion
  const suite = {
    ...(Object.keys(models).length > 0 && { models }),
    target,
    cases: [conversion.addFile('cases', 'yml', `${lines.cases}\n\n${cases.map((one) => yamlText([one])).join('\n')}`)],
    ...(sampling !== undefined && { sampling_policy: sampling }),
    ...lists,
  }
  refuseTakenFiles(conversion.files)
  const text = `${lines.suite}\n\n${heading(conversion)}\n\n${yamlText(suite)}`
  const read = jsonText([models, target, cases.map((one) => one.target)]).matchAll(/(?<!\$)\$\{(\w+)\}/g)
  return {
    files: [{ file: layout.suite, text }, ...conversion.files],
    notes: conversion.notes,
    variables: [...new Set([...read].map(([, name]) => name!))],
  }
}

async function readConfig(file: string): Promise<Entry> {
  const place = { file }
  if (isCode(file))
    throw new UsageError({ place, message: 'This configuration is code.', remedy: 'Save what it exports as JSON.' })
  const config = await onlyDocument(file, readText(file))
  const { providers, targets } = fieldsOf(config.value)
  if (providers ?? targets) return config
  throw new UsageError({ place, message: 'It has no `providers`.', remedy: 'Name a promptfoo configuration.' })
}

async function casesOf(conversion: Conversion): Promise<DraftCase[]> {
  const { config } = conversion
  const written = fieldsOf(config.value)
  const prompts = await readPrompts(conversion)
  const providers = await readProviders(entryAt(config, written.providers ? 'providers' : 'targets'), conversion)
  const [defaults] = await readTests(entryAt(config, 'defaultTest'), conversion)
  // Without tests, promptfoo sends each prompt once.
  const listed = (written.tests ?? written.scenarios) ? entryAt(config, 'tests') : { ...config, value: [{}] }
  const own = [
    ...(await readTests(listed, conversion)),
    ...(await readScenarios(entryAt(config, 'scenarios'), conversion)),
  ]
  const tests = defaults ? own.map((test) => over(defaults, test)) : own
  const cases = await draftCases(tests, { providers, prompts }, conversion)
  if (cases.length > 0) return cases
  const none = {
    place: config.placeOf(['tests']),
    message: 'No test could be converted.',
    remedy: 'Nothing was written.',
  }
  throw new UsageError([...conversion.notes, none])
}

/** The targets' settings, and the suite's `sampling`. */
function settingsOf(conversion: Conversion): JsonObject {
  const options = entryAt(conversion.config, 'evaluateOptions')
  conversion.noteOtherKeys(options, ['repeat', 'maxConcurrency', 'timeoutMs'])
  const { repeat, maxConcurrency, timeoutMs } = fieldsOf(options.value)
  return {
    ...(Number(repeat) > 1 && { sampling: { runs: Number(repeat) } }),
    ...(Number(maxConcurrency) > 0 && { concurrency: Number(maxConcurrency) }),
    ...(Number(timeoutMs) > 0 && { timeout: `${Number(timeoutMs)}ms` }),
  }
}

/** A file that was kept would stand in for the converted one. */
function refuseTakenFiles(files: NewFile[]): void {
  const problems = files
    .filter(({ file, text }) => fs.existsSync(file) && readText(file) !== text)
    .map(({ file }) => ({
      place: { file },
      message: 'The conversion needs this name, and the file holds something else.',
      remedy: 'Move it, or give the suite another name with `--config`. Nothing was written.',
    }))
  if (problems.length > 0) throw new UsageError(problems)
}

const SEVERITIES = `# An assertion that code decides is \`blocking\`: one failure blocks, as it did. Make it \`distributional\` if good
# replies sometimes miss it. One that a model decides, or that measures time or cost, is \`distributional\`: it
# blocks when its pass rate falls below the baseline's.`

/** The comment that opens a converted suite. */
function heading({ config, layout, notes }: Conversion): string {
  const show = (file: string): string => relativePath(layout.dir, file) || path.basename(file)
  const { description } = fieldsOf(config.value)
  const opening = [
    typeof description === 'string' ? description : '',
    `Converted from ${show(config.placeOf([]).file)}.`,
  ]
  const left =
    notes.length > 0 ? ['', 'Not converted, or not exactly:', ...notes.map((one) => formatProblem(one, show))] : []
  return [comment(opening.filter(Boolean)), SEVERITIES, comment(left)].filter(Boolean).join('\n')
}

function comment(texts: string[]): string {
  const lines = texts.flatMap((text) => text.split(/[\p{Cc}\u2028\u2029]+/u))
  return lines.map((line) => `# ${line}`.trimEnd()).join('\n')
}

interface Assembled {
  target: JsonObject
  /** The suite's lists of properties. */
  lists: JsonObject
  cases: JsonObject[]
}

/** Moves to the suite the first target, and the properties that every case has. */
function assemble(drafts: DraftCase[], conversion: Conversion): Assembled {
  const targets = targetsOf(drafts, conversion)
  const [target = {}] = targets
  const owned = drafts.map(({ properties }) => new Set(properties.map(canonicalJson)))
  const shared = drafts[0]!.properties.filter((property) => owned.every((own) => own.has(canonicalJson(property))))
  const sharedTexts = new Set(shared.map(canonicalJson))
  const sharedIds = new Set<string>()
  const lists = listsOf(shared, sharedIds)
  const cases = drafts.map(({ keys, properties }, index) => {
    const own = properties.filter((property) => !sharedTexts.has(canonicalJson(property)))
    const hasOwnTarget = canonicalJson(targets[index]) !== canonicalJson(target)
    return { ...keys, ...(hasOwnTarget && { target: targets[index]! }), ...listsOf(own, new Set(sharedIds)) }
  })
  return { target, lists, cases }
}

/** An output that a test gives itself becomes a recorded run. */
function targetsOf(drafts: DraftCase[], conversion: Conversion): JsonObject[] {
  const lines = drafts.flatMap(({ keys, target }) =>
    'output' in target ? [`${jsonText({ case_id: keys.id, output: target.output })}\n`] : [],
  )
  const recorded = lines.length > 0 ? conversion.addFile('outputs', 'jsonl', lines.join('')) : ''
  return drafts.map(({ target }) => ('output' in target ? { recorded } : target))
}

function listsOf(properties: Converted[], ids: Set<string>): JsonObject {
  const lists: Record<string, JsonObject[]> = {}
  for (const { name, forbidden, keys } of properties) {
    const list = (lists[forbidden ? 'forbidden_properties' : 'required_properties'] ??= [])
    list.push({ id: freeName(name, ids), ...keys })
  }
  return lists
}
