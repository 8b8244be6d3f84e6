import path from 'node:path'
import * as z from 'zod'
import type { Case } from '../domain/case.ts'
import { UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import { ChangeError, defineChange } from './change.ts'
import { fieldOf, fieldOption, withField, wordingField } from './field.ts'
import { readParaphrases } from './paraphrase-file.ts'

const wordings = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)])

const fullOptions = z
  .strictObject({
    to: wordings.optional().describe("The other wording, or a list from which each run's seed draws one."),
    file: z.string().min(1).optional().describe('A JSON file of wordings, which `passband paraphrase` generates once.'),
    field: fieldOption
      .optional()
      .describe('The text that is reworded. Default: the last turn, or the longest text in `input`.'),
  })
  .refine(({ to, file }) => (to === undefined) !== (file === undefined), 'must have either "to" or "file"')

export const paraphraseOptions = z.union([wordings, fullOptions])
type Options = z.output<typeof fullOptions>

export function spelledOut(options: z.output<typeof paraphraseOptions>): Options {
  return typeof options === 'string' || Array.isArray(options) ? { to: options } : options
}

/** The field that is reworded in a case, and its text. */
export function wordingOf(
  testCase: Case,
  { field = wordingField(testCase) }: Options,
): { field: string; text: string } {
  const text = fieldOf(testCase, field)
  if (typeof text !== 'string') throw new ChangeError(`This case has no text at ${code(field)} to reword.`)
  return { field, text }
}

/** A file is read once for each loaded suite. */
const filesOfSuites = new WeakMap<Suite, Map<string, Map<string, string[]>>>()

function stored(file: string, suite: Suite): Map<string, string[]> {
  const files = filesOfSuites.get(suite) ?? new Map<string, Map<string, string[]>>()
  const paraphrases = files.get(file) ?? readParaphrases(path.resolve(suite.dir, file))
  filesOfSuites.set(suite, files.set(file, paraphrases))
  return paraphrases
}

export const paraphrase = defineChange({
  name: 'paraphrase',
  summary: 'Asks the same in other words: a text, a list of texts, or those of a file.',
  options: paraphraseOptions,
  files: (options) => [spelledOut(options).file ?? []].flat(),
  inspect(options, { dir }) {
    const { file } = spelledOut(options)
    try {
      if (file !== undefined) readParaphrases(path.resolve(dir, file))
      return []
    } catch (error) {
      if (!(error instanceof UsageError)) throw error
      return error.problems.map(({ message, remedy }) => ({ path: ['file'], message, remedy }))
    }
  },
  apply(original, given, { seed, suite }) {
    const options = spelledOut(given)
    const { field, text } = wordingOf(original, options)
    const choices =
      options.file === undefined ? [options.to ?? []].flat() : (stored(options.file, suite).get(text) ?? [])
    const chosen = choices[seed % choices.length]
    if (chosen === undefined)
      throw new ChangeError(
        `${code(options.file ?? '')} has no paraphrase of this case. Run ${code('passband paraphrase')}, and commit the file.`,
      )
    return { case: withField(original, field, chosen), description: `${code(field)} was reworded as ${code(chosen)}` }
  },
})
