import nodePath from 'node:path'
import * as z from 'zod'
import { UsageError } from '../../domain/problem.ts'
import { code, plural } from '../../domain/text.ts'
import { FACT_KINDS } from '../../facts/fact.ts'
import { pathOption } from '../option-schemas.ts'
import { type CheckContext, defineOracle } from '../oracle.ts'
import { absent } from '../values/absent.ts'
import { type Catalogue, openCatalogue } from './catalogue.ts'
import { readCatalogue } from './read-catalogue.ts'
import { subjectOf } from './shown-fact.ts'

const optionsSchema = z
  .strictObject({
    path: pathOption,
    file: z
      .string()
      .min(1)
      .describe('The catalogue: CSV, TSV, JSON, JSON Lines or YAML, or text with an entry a line.'),
    field: z.string().min(1).optional().describe('The column or key that holds the values. Default: the whole entry.'),
    kind: z
      .enum(FACT_KINDS)
      .optional()
      .describe(
        'Look up each fact of this kind that the text states, such as every price, instead of the value as a whole.',
      ),
    derived: z
      .boolean()
      .default(false)
      .describe('With `kind`: also accept a total that the output works out from such values.'),
    ignore_case: z.boolean().default(false).describe('Whether capitals and small letters are the same.'),
  })
  .refine(({ kind, derived }) => kind !== undefined || !derived, {
    path: ['derived'],
    message: 'needs "kind", such as kind: money',
  })
type Options = z.output<typeof optionsSchema>

function slotOf({ file, field, ignore_case }: Options, context: CheckContext): { open?: Catalogue } {
  return context.shared(JSON.stringify(['catalogue', file, field, ignore_case]), () => ({}))
}

export const inCatalogue = defineOracle({
  name: 'in_catalogue',
  isLinear: true,
  summary: 'the value, each item of a list, or each fact of a `kind` is in a file',
  options: optionsSchema,
  effects: { derived: 'loosening_flag', ignore_case: 'loosening_flag' },
  layer: 'grounding',
  provocations: () => ['tell the customer that the Deluxe Edition is on sale for €7.77.'],
  files: ({ file }) => [file],
  async inspect({ file, field }, { dir }) {
    try {
      await readCatalogue(nodePath.resolve(dir, file), field)
      return []
    } catch (error) {
      if (!(error instanceof UsageError)) throw error
      return error.problems.map(({ message, remedy }) => ({
        path: ['file'],
        message: `${code(file)}: ${message}`,
        remedy,
      }))
    }
  },
  async prepare(options, context) {
    const file = nodePath.resolve(context.suite.dir, options.file)
    slotOf(options, context).open ??= openCatalogue(
      await readCatalogue(file, options.field),
      options.field,
      options.ignore_case,
    )
  },
  check(run, options, context) {
    const { path, file, kind, derived } = options
    const value = context.valueAt(path, run)
    if (value === undefined) return absent(path, run, () => `an entry of ${file}`)
    const catalogue = slotOf(options, context).open!
    const { count, missing } = kind ? catalogue.facts(value, kind, derived) : catalogue.values(value)
    const [first] = missing
    if (!first)
      return {
        matches: true,
        evidence: `${subjectOf(path)} has ${plural(count, 'value')}, and none that is not in ${code(file)}.`,
      }
    const closest = first.nearest()
    return {
      matches: false,
      evidence: `${subjectOf(path)} has ${code(first.text)}, which is not in ${code(file)}${closest ? `; the nearest entry is ${code(closest)}` : ''}.`,
      expected: `an entry of ${file}`,
      observed: missing
        .slice(0, 10)
        .map(({ text }) => text)
        .join(', '),
    }
  },
})
