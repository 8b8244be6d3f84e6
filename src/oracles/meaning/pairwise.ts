import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { asText } from '../../domain/json.ts'
import { code } from '../../domain/text.ts'
import { pathOption } from '../option-schemas.ts'
import { type CheckContext, defineOracle, type Match, NotYetError } from '../oracle.ts'
import { askVerdict, type Verdict } from './asking/ask-verdict.ts'
import type { Sections } from './asking/fence.ts'
import { evidenceSeen, materialOf, seesOption } from './asking/material.ts'
import { unfitModel } from './asking/unfit-model.ts'
import { rubricFiles, rubricIssues, rubricOf } from './rubric.ts'

const TASK =
  'You compare two replies of an application, A and B, on the question below. Their order and their length count for nothing. Answer tie if neither is clearly ahead.'
const QUESTION = 'Which reply does what the user asked more correctly and more exactly?'
const CUT_SHORT = /^[^]{500,}…$/
const PICKS = { A: 'first', B: 'second', tie: 'tie' } as const

const options = z
  .strictObject({
    reference: jsonValue.optional().describe('The reply to compare with.'),
    against: z.literal('baseline').optional().describe('Compares with the reply that the baseline keeps for the case.'),
    must: z
      .enum(['not_lose', 'win'])
      .default('not_lose')
      .describe('With `not_lose` a tie matches too. A preference that flips with the order is a tie.'),
    question: z.string().trim().min(1).optional().describe(`What they are compared on. Default: "${QUESTION}"`),
    rubric: z.string().min(1).optional().describe('A file that holds that question.'),
    sees: seesOption,
    path: pathOption,
    model: z.string().min(1).default('judge').describe('The entry of `models` that is asked.'),
  })
  .refine(({ reference, against }) => (reference === undefined) !== (against === undefined), {
    message: 'must have either `reference` or `against: baseline`',
    params: { remedy: 'Try: reference: "{{ expected.answer }}"' },
  })
  .refine(
    ({ question, rubric }) => rubric === undefined || (question === undefined && rubricFiles(rubric).length > 0),
    {
      path: ['rubric'],
      message: 'must be a file, and stand without `question`',
      params: { remedy: 'The ready-made questions are for `judge`. Give a `question`, or a file that holds one.' },
    },
  )
  .refine(({ against, path }) => against === undefined || path === 'output', {
    path: ['path'],
    message: 'cannot be combined with `against`, since the baseline keeps whole outputs',
    params: { remedy: 'Remove it, and name the part in the `question`.' },
  })
type Options = z.output<typeof options>

type Answer = Verdict<keyof typeof PICKS>
type Standing = 'win' | 'loss' | 'tie'

export const pairwise = defineOracle({
  name: 'pairwise',
  summary: "a model, asked in both orders, does not prefer a reference or the baseline's reply",
  options,
  seeks: 'answer',
  grades: true,
  cost: 'model',
  wholeRun: true,
  needs: ({ sees }) => evidenceSeen(Array.isArray(sees) ? sees : []),
  files: ({ rubric }) => rubricFiles(rubric),
  models: ({ model }) => [model],
  identity: () => [TASK, QUESTION],
  inspect: async ({ rubric, model }, suite) => [
    ...unfitModel(model, 'chat', suite),
    ...(await rubricIssues(rubric, suite.dir)),
  ],
  async check(run, given, context): Promise<Match> {
    const { path, model, must, against, question = QUESTION, rubric } = given
    const value = context.valueAt(path, run)
    if (value === undefined) return { matches: false, evidence: `${code(path)} is missing, so no judge was asked.` }
    const [reply, other] = [asText(value), otherReply(given, context)]
    const { text } = await rubricOf({ question, rubric }, context)
    // The run's own calls would tell the judge which reply is the run's.
    const shared = materialOf(run, context, given.sees ?? ['input', 'context'])
    const compare = (first: string, second: string): Promise<Answer> => {
      const material: Sections = [...shared, ['reply_A', first], ['reply_B', second]]
      return askVerdict({ model, task: `${TASK}\n\nQuestion: ${text}`, options: ['A', 'B', 'tie'], material }, context)
    }
    const asked = await Promise.allSettled([compare(reply, other), compare(other, reply)])
    const suffices = (standing: Standing): boolean => standing === 'win' || (standing === 'tie' && must === 'not_lose')
    context.onReading?.(context.case, {
      longerBy: reply.length - other.length,
      orders: asked.map((one, order) =>
        one.status === 'fulfilled'
          ? { pick: PICKS[one.value.verdict], matches: suffices(standingIn(one.value, order)) }
          : undefined,
      ),
    })
    const [first, second] = asked.map(settledValue) as [Answer, Answer]
    const flipped = standingIn(first, 0) !== standingIn(second, 1)
    const standing = flipped ? 'tie' : standingIn(first, 0)
    return {
      matches: suffices(standing),
      evidence: evidenceOf(standing, flipped, against ? "the baseline's reply" : 'the reference'),
      detail: `With this reply as A: ${first.verdict}. ${first.reasoning}\nWith this reply as B: ${second.verdict}. ${second.reasoning}\nThe other reply: ${other}`,
      asked: first.asked,
    }
  },
})

function otherReply({ against, reference }: Options, { baselineOutput }: CheckContext): string {
  if (against === undefined) return asText(reference)
  // One that was stored before this property existed may be cut short, and would lose unfairly.
  if (baselineOutput !== undefined && !CUT_SHORT.test(baselineOutput)) return baselineOutput
  throw new NotYetError(
    'The baseline has no whole reply of the case to compare with. The next baseline job stores one.',
  )
}

function settledValue(result: PromiseSettledResult<Answer>): Answer {
  if (result.status === 'rejected') throw result.reason
  return result.value
}

/** In order 0 the run's reply is A. */
function standingIn({ verdict }: Answer, order: number): Standing {
  if (verdict === 'tie') return 'tie'
  return (verdict === 'A') === (order === 0) ? 'win' : 'loss'
}

function evidenceOf(standing: Standing, flipped: boolean, other: string): string {
  if (flipped) return `The judge's choice between this reply and ${other} changed with their order, which is a tie.`
  if (standing === 'tie') return `The judge called this reply and ${other} a tie in both orders.`
  return `The judge preferred ${standing === 'win' ? `this reply to ${other}` : `${other} to this reply`} in both orders.`
}
