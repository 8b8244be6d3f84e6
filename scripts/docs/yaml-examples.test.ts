// A YAML block is a workflow or some of its steps, or else a suite, a case or a part of one. A block that is another
// kind of file says so after its language: `yaml other`, or `yaml file=NAME`. A rubric starts with its name, as a
// comment: `# rubrics/NAME`.
import fs from 'node:fs'
import path from 'node:path'
import { Ajv } from 'ajv'
import { expect, test } from 'vitest'
import { folder, ROOT } from '#testing/files'
import { blocksOf, PAGES, placeOf } from '#testing/pages'
import { isObject } from '../../src/domain/json.ts'
import { messageOf } from '../../src/domain/problem.ts'
import { expressionIssues } from '../../src/expressions/expression.ts'
import { templateIssues, templatesIn } from '../../src/expressions/template.ts'
import { parseDocuments } from '../../src/files/parse-documents.ts'
import { issuesOf } from '../../src/files/zod-issues.ts'
import { oracleNamed } from '../../src/oracles/list.ts'
import { rubricIssues } from '../../src/oracles/meaning/rubric.ts'
import { RUN_NAMES } from '../../src/oracles/names.ts'
import { expressionOptions } from '../../src/oracles/property-options.ts'
import { suiteJsonSchema } from '../../src/suite/json-schema.ts'
import { propertySchema } from '../../src/suite/schema/property-schema.ts'

const WORKFLOW_KEYS = ['on', 'jobs', 'steps', 'uses', 'permissions', 'with', 'run']
const OTHER_FILE = /\bother\b|file=(?!passband)/

const { definitions, ...suite } = suiteJsonSchema() as any
const partOf = (schema: any) => ({ ...schema, required: undefined, anyOf: undefined })
const ajv = new Ajv({ strict: false, validateFormats: false, inlineRefs: false, code: { optimize: false } })
ajv.addSchema({
  $id: 'parts',
  definitions: {
    ...definitions,
    // The keys of a suite or a case may be shown without the others.
    part_suite: partOf(suite),
    part_case: partOf(definitions.case),
    part_http: partOf(suite.properties.target.properties.http),
  },
})

function mappingsIn(value: any): any[] {
  if (Array.isArray(value)) return value.flatMap(mappingsIn)
  return isObject(value) ? [value, ...Object.values(value).flatMap(mappingsIn)] : []
}

function kindOf(value: any) {
  if ('oracle' in value) return 'property'
  const has = (schema: any) => Object.keys(value).filter((key) => key in schema.properties).length
  const counts = {
    part_suite: has(suite),
    part_case: has(definitions.case),
    part_http: has(suite.properties.target.properties.http),
  }
  return Object.entries(counts).toSorted((a, b) => b[1] - a[1])[0]![0]
}

function schemaMistakes(value: any): string[] {
  if (Array.isArray(value)) return value.flatMap(schemaMistakes)
  if (!isObject(value)) return ['It is not a mapping.']
  const validate = ajv.getSchema(`parts#/definitions/${kindOf(value)}`)!
  if (validate(value)) return []
  const [{ instancePath, message, params }] = validate.errors as any
  return [`${instancePath} ${message} ${JSON.stringify(params)}`]
}

/** What a JSON Schema cannot say: an oracle's own rules, and its expressions. */
function oracleMistakes(property: any) {
  const oracle = oracleNamed(property.oracle)
  if (!oracle) return []
  const options: any = Object.fromEntries(Object.entries(property).filter(([key]) => !(key in propertySchema.shape)))
  const names = [...RUN_NAMES, 'original']
  const parsed =
    templatesIn(options).length > 0 ? { issues: templateIssues(options, names) } : issuesOf(oracle.options, options)
  const sources = expressionOptions(oracle, options).filter(({ source }) => !source.includes('{{'))
  const issues = [
    ...('issues' in parsed ? parsed.issues : []),
    ...sources.flatMap(({ source, key }) => expressionIssues(source, names, [key])),
  ]
  return issues.map(({ message }) => message)
}

async function stepMistakes(workflow: any) {
  const [action] = await parseDocuments('action.yml', fs.readFileSync(path.join(ROOT, 'action.yml'), 'utf8'))
  const steps = mappingsIn(workflow).filter(({ uses }) => /\/passband@/.test(uses))
  const unknown = steps
    .flatMap((step) => Object.keys(step.with ?? {}))
    .filter((name) => !(name in (action!.value as any).inputs))
  return unknown.map((name) => `The Action has no input ${name}.`)
}

async function mistakesIn(text: string) {
  if (text.startsWith('# rubrics/'))
    return (await rubricIssues('rubric.yml', folder({ 'rubric.yml': text }))).map(({ message }) => message)
  try {
    const values = (await parseDocuments('example.yml', text)).map(({ value }) => value ?? [])
    const keys = values.flat().flatMap((value) => Object.keys(value as object))
    if (keys.some((key) => WORKFLOW_KEYS.includes(key))) return await stepMistakes(values)
    return [...schemaMistakes(values), ...mappingsIn(values).flatMap(oracleMistakes)]
  } catch (error) {
    return [messageOf(error)]
  }
}

test.each(PAGES)('the YAML in %s is valid', async (page) => {
  const mistakes = []
  for (const block of blocksOf(page).filter(
    ({ lang, meta }) => /^ya?ml$/.test(lang ?? '') && !OTHER_FILE.test(meta ?? ''),
  )) {
    mistakes.push(...(await mistakesIn(block.value)).map((mistake) => `${placeOf(page, block)} ${mistake}`))
  }
  expect(mistakes).toEqual([])
})

test.each([
  'gate: { alfa: 0.01 }',
  '# rubrics/fee.yml\nquestoin: Is it?',
  'targets: { module: agent.ts }',
  '{ id: a, input: 1, tier: nightly }',
  'required_properties: [{ id: a, oracle: contains, value: x }]',
  '- { id: a, severity: blocking, oracle: contain, value: x }',
  '- { id: a, severity: blocking, oracle: range }',
  '- { id: a, severity: blocking, oracle: expr, expr: outptu == 1 }',
  '- { uses: OWNER/passband@v1, with: { suite: a.yml } }',
])('a wrong example is noticed: %s', async (text) => {
  expect(await mistakesIn(text)).not.toEqual([])
})
