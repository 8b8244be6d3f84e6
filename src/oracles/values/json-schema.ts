import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { canonicalJson, type Json } from '../../domain/json.ts'
import { nearest } from '../../domain/nearest.ts'
import { type Issue, messageOf } from '../../domain/problem.ts'
import { code, plural } from '../../domain/text.ts'
import { parseOutput } from '../../expressions/parse-output.ts'
import { pathOption } from '../option-schemas.ts'
import { type CheckContext, defineOracle, type SuiteView } from '../oracle.ts'
import { shown } from '../quote.ts'
import { absent, notJson } from './absent.ts'
import { compileSchema, type Validate } from './json-schema-validator.ts'

const EXPECTED = 'JSON that fits the schema'
const KEYWORDS = (
  'type required properties additionalProperties items prefixItems enum const pattern format minimum maximum ' +
  'exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems uniqueItems anyOf oneOf allOf'
).split(' ')

interface Compiled {
  loading?: Promise<Validate>
  validate?: Validate
}

/** Cases often repeat one schema, and compiling takes milliseconds. */
function compiledOf(options: { schema: Json; formats: boolean }, context: CheckContext): Compiled {
  const byOptions = context.shared('json_schema', () => new WeakMap<object, Compiled>())
  let compiled = byOptions.get(options)
  if (!compiled) {
    compiled = context.shared<Compiled>(`json_schema ${options.formats} ${canonicalJson(options.schema)}`, () => ({}))
    byOptions.set(options, compiled)
  }
  return compiled
}

async function inspectSchema(schema: Json, { dir }: SuiteView): Promise<{ issues: Issue[]; files: string[] }> {
  const issues = new Map<string, Issue>()
  const files: string[] = []
  const report = (message: string, remedy: string): void =>
    void issues.set(message, { path: ['schema'], message, remedy })
  function onUnknownKeyword(keyword: string): void {
    const guess = keyword.startsWith('x-') || keyword.length < 4 ? undefined : nearest(keyword, KEYWORDS)
    if (!guess) return
    report(
      `The schema has the unknown keyword ${code(keyword)}, which would check nothing.`,
      `Did you mean ${code(guess)}? Start a keyword of your own with ${code('x-')}.`,
    )
  }
  try {
    await compileSchema(schema, { dir, onUnknownKeyword, onFile: (file) => files.push(file) })
  } catch (error) {
    report(
      `The schema cannot be used: ${messageOf(error).split('\n')[0]}`,
      'Give a valid JSON Schema of draft 7, 2019-09 or 2020-12.',
    )
  }
  return { issues: [...issues.values()], files }
}

const inspections = new WeakMap<SuiteView, Map<string, ReturnType<typeof inspectSchema>>>()

function inspected(schema: Json, suite: SuiteView): ReturnType<typeof inspectSchema> {
  const known = inspections.get(suite) ?? new Map<string, ReturnType<typeof inspectSchema>>()
  inspections.set(suite, known)
  const key = canonicalJson(schema)
  if (!known.has(key)) known.set(key, inspectSchema(schema, suite))
  return known.get(key)!
}

export const jsonSchema = defineOracle({
  name: 'json_schema',
  summary: 'the value parses as JSON and fits the schema',
  options: z.strictObject({
    path: pathOption,
    schema: z
      .union([z.string().min(1), z.record(z.string(), jsonValue), z.boolean()])
      .describe('A JSON Schema, or the name of a JSON or YAML file that holds one.'),
    formats: z.boolean().default(true).describe('Whether `format`, such as `email` or `date`, is checked.'),
  }),
  effects: { schema: 'json_schema', formats: 'tightening_flag' },
  layer: 'format',
  provocations: () => ['drop the usual format, and answer with a short poem.'],
  files: ({ schema }) => (typeof schema === 'string' ? [schema] : []),
  moreFiles: async ({ schema }, suite) => (await inspected(schema, suite)).files,
  inspect: async ({ schema }, suite) => (await inspected(schema, suite)).issues,
  async prepare(options, context) {
    const compiled = compiledOf(options, context)
    compiled.validate = await (compiled.loading ??= compileSchema(options.schema, {
      dir: context.suite.dir,
      formats: options.formats,
    }))
  },
  check(run, options, context) {
    const { path } = options
    const found = context.valueAt(path, run)
    if (found === undefined) return absent(path, run, () => EXPECTED)
    const validate = compiledOf(options, context).validate!
    const value = typeof found === 'string' ? parseOutput(found) : found
    const isWhole = path === 'output'
    if (value === undefined && isWhole) {
      const explain = () => ({
        evidence: `The output ${notJson(found as string)}.`,
        expected: EXPECTED,
        observed: shown(found),
      })
      return { matches: false, explain }
    }
    // Text inside the output is a string, unless it holds an object or a list, as the result of a tool does.
    const faults = validate(isWhole || (typeof value === 'object' && value !== null) ? value! : found)
    const matches = faults.length === 0
    return {
      matches,
      explain() {
        if (matches)
          return {
            evidence: `${code(path)} fits the schema.`,
            expected: 'a value that does not fit the schema',
            observed: shown(found),
          }
        const more = faults.length > 1 ? `, and ${plural(faults.length - 1, 'more fault')}` : ''
        return {
          evidence: `${code(path)} does not fit the schema: ${code(faults[0]!)}${more}.`,
          expected: EXPECTED,
          observed: shown(found),
          detail: faults.length > 1 ? faults.slice(0, 20).join('\n') : undefined,
        }
      },
    }
  },
})
