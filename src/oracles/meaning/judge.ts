import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { asText } from '../../domain/json.ts'
import { code } from '../../domain/text.ts'
import { pathOption } from '../option-schemas.ts'
import { CheckError, defineOracle, type Match } from '../oracle.ts'
import { askVerdict } from './asking/ask-verdict.ts'
import { evidenceSeen, materialOf, seesOption } from './asking/material.ts'
import { unfitModel } from './asking/unfit-model.ts'
import { READY_MADE } from './ready-made.ts'
import { rubricFiles, rubricIssues, rubricOf } from './rubric.ts'

const TASK =
  "You check one reply of an application. Answer the question below about it with yes or no. Decide on that question alone: the reply's length, tone and confidence count for nothing unless the question asks about them."

const options = z
  .strictObject({
    question: z.string().trim().min(1).optional().describe('One narrow question that is answered with yes or no.'),
    rubric: z
      .string()
      .min(1)
      .optional()
      .describe(`A file that holds the question, or a ready-made one: ${[...READY_MADE.keys()].map(code).join(', ')}.`),
    reference: jsonValue.optional().describe('A good reply, or the points that one must cover, for the judge to see.'),
    sees: seesOption,
    path: pathOption,
    model: z.string().min(1).default('judge').describe('The entry of `models` that is asked.'),
  })
  .refine(({ question, rubric }) => (question === undefined) !== (rubric === undefined), {
    message: 'must have either `question` or `rubric`',
    params: { remedy: 'Try: question: Is the customer told what to do next?' },
  })
  .refine(({ rubric = '', reference }) => READY_MADE.get(rubric)?.needs !== 'reference' || reference !== undefined, {
    path: ['rubric'],
    message: 'names a question that needs a `reference`',
    params: { remedy: 'Try: reference: "{{ expected.answer }}"' },
  })

export const judge = defineOracle({
  name: 'judge',
  summary: 'a model answers yes',
  options,
  seeks: 'anything',
  needsSources: true,
  grades: true,
  cost: 'model',
  needs: ({ sees }) => evidenceSeen(Array.isArray(sees) ? sees : []),
  files: ({ rubric }) => rubricFiles(rubric),
  models: ({ model }) => [model],
  identity: ({ rubric = '' }) => [TASK, READY_MADE.get(rubric)?.question ?? null],
  inspect: async ({ rubric, model }, suite) => [
    ...unfitModel(model, 'chat', suite),
    ...(await rubricIssues(rubric, suite.dir)),
  ],
  async check(run, { path, model, reference, sees, ...asked }, context): Promise<Match> {
    const reply = context.valueAt(path, run)
    if (reply === undefined) return { matches: false, evidence: `${code(path)} is missing, so no judge was asked.` }
    const material = materialOf(run, context, sees)
    const hasSources = material.some(([name]) => name === 'documents' || name === 'tool_calls')
    if (READY_MADE.get(asked.rubric ?? '')?.needs === 'sources' && !hasSources) {
      throw new CheckError(`${code(asked.rubric!)} needs documents or a trace, and the judge would see neither.`)
    }
    if (reference !== undefined) material.push(['reference', asText(reference)])
    material.push(['reply', asText(reply)])

    const { text, title } = await rubricOf(asked, context)
    const task = `${TASK}\n\nQuestion: ${text}`
    const answer = await askVerdict({ model, task, options: ['yes', 'no'], material }, context)
    return {
      matches: answer.verdict === 'yes',
      evidence: `The judge answered ${answer.verdict} to ${title}.`,
      detail: answer.reasoning,
      asked: answer.asked,
    }
  },
})
