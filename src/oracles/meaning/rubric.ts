import path from 'node:path'
import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { asText } from '../../domain/json.ts'
import { type Issue, UsageError } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import { readText } from '../../files/read-text.ts'
import { suggestName } from '../../files/unknown-name.ts'
import { issuesOf } from '../../files/zod-issues.ts'
import type { CheckContext } from '../oracle.ts'
import { READY_MADE } from './ready-made.ts'

export interface Rubric {
  /** All that the model is told. */
  text: string
  /** How evidence names it. */
  title: string
}

const sentence = z.string().trim().min(1)

const rubricSchema = z.strictObject({
  question: sentence.describe('One narrow question.'),
  version: z.union([sentence, z.number()]).optional().describe('Shown in the evidence.'),
  yes_when: z.array(sentence).optional().describe('Circumstances in which the answer is yes.'),
  no_when: z.array(sentence).optional().describe('Circumstances in which the answer is no.'),
  examples: z
    .array(
      z.strictObject({
        input: jsonValue.optional(),
        output: jsonValue,
        verdict: z.enum(['yes', 'no']),
        reasoning: sentence.optional(),
      }),
    )
    .optional()
    .describe('Replies with the right verdict.'),
})

/** A bare word is a ready-made question. */
export function rubricFiles(rubric: string | undefined): string[] {
  return rubric !== undefined && /[./\\]/.test(rubric) ? [rubric] : []
}

/** The question of a property, from wherever it stands. A file is read once in a job. */
export async function rubricOf(
  { question = '', rubric }: { question?: string; rubric?: string },
  { suite, shared }: CheckContext,
): Promise<Rubric> {
  if (rubric === undefined) return { text: question, title: code(question) }
  return shared(`rubric ${rubric}`, () => readRubric(rubric, suite.dir))
}

export async function rubricIssues(rubric: string | undefined, dir: string): Promise<Issue[]> {
  try {
    if (rubric !== undefined && !rubric.includes('{{')) await readRubric(rubric, dir)
    return []
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    return error.problems.map(({ place, message, remedy }) => ({
      path: ['rubric'],
      message: place ? `In ${code([rubric, place.line].filter(Boolean).join(':'))}: ${message}` : message,
      remedy,
    }))
  }
}

async function readRubric(name: string, dir: string): Promise<Rubric> {
  if (rubricFiles(name).length === 0) return readyMade(name)
  const file = path.resolve(dir, name)
  const text = readText(file)
  if (text.trim() === '') {
    throw new UsageError({
      place: { file },
      message: 'The rubric is empty.',
      remedy: 'Write one narrow question in it.',
    })
  }
  if (!/\.(?:ya?ml|json)$/i.test(name)) return { text: text.trim().replaceAll('\r\n', '\n'), title: code(name) }

  const { onlyDocument } = await import('../../files/read-data.ts')
  const entry = await onlyDocument(file, text)
  const parsed = issuesOf(rubricSchema, entry.value)
  if ('issues' in parsed) {
    throw new UsageError(parsed.issues.map(({ path: at, ...issue }) => ({ ...issue, place: entry.placeOf(at) })))
  }
  const { question, version } = parsed.value
  const source = version === undefined ? code(name) : `${code(name)}, version ${code(String(version))}`
  return { text: spelledOut(parsed.value), title: `${code(question)} (${source})` }
}

function readyMade(name: string): Rubric {
  const found = READY_MADE.get(name)
  if (found) return { text: found.question, title: `the ready-made question ${code(name)}` }
  throw new UsageError({
    message: `There is no ready-made question ${code(name)}.`,
    remedy: `${suggestName(name, READY_MADE.keys(), 'ready-made questions')} A file's name has a dot or a slash.`,
  })
}

function spelledOut({ question, yes_when = [], no_when = [], examples = [] }: z.output<typeof rubricSchema>): string {
  const list = (heading: string, items: string[]): string[] =>
    items.length > 0 ? [[heading, ...items.map((item) => `- ${item}`)].join('\n')] : []
  const shown = examples.map(({ input, output, verdict, reasoning }) =>
    `${asText({ request: input, reply: output })} gets ${verdict}. ${reasoning ?? ''}`.trim(),
  )
  return [
    question,
    ...list('Answer yes when:', yes_when),
    ...list('Answer no when:', no_when),
    ...list('Examples:', shown),
  ].join('\n\n')
}
