import { code } from '../../../domain/text.ts'
import { type CheckContext, CheckError, type Match } from '../../oracle.ts'
import { askVerdict } from './ask-verdict.ts'
import type { Sections } from './fence.ts'

const JUDGE = 'judge'

export interface Doubt {
  /** What the wording leaves open, as a sentence. */
  what: string
  /** For the judge, to be answered with yes or no. */
  question: string
  material: Sections
  matchesOn: 'yes' | 'no'
  /** What else would settle it. */
  remedy: string
}

/** Where wording cannot decide, the suite's judge does. Without one the check is an error, and never a guessed pass. */
export function undecided(
  { what, question, material, matchesOn, remedy }: Doubt,
  context: CheckContext,
): Promise<Match> {
  if (!Object.hasOwn(context.suite.models, JUDGE))
    throw new CheckError(`${what} Add a model named ${code(JUDGE)} to decide such runs, or ${remedy}.`)
  const task = `You check one exchange with an application. Answer this question about it with yes or no.\n\nQuestion: ${question}`
  return askVerdict({ model: JUDGE, task, options: ['yes', 'no'], material }, context).then((answer) => ({
    matches: answer.verdict === matchesOn,
    evidence: `${what} The judge answered ${answer.verdict} to: ${question}`,
    detail: answer.reasoning,
    asked: answer.asked,
  }))
}
