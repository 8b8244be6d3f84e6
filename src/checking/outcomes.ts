import { messageOf, UsageError } from '../domain/problem.ts'
import type { Fault, Outcome } from '../domain/run.ts'
import { code } from '../domain/text.ts'
import { ExpressionError } from '../expressions/expression-error.ts'
import { CheckError, type Found } from '../oracles/oracle.ts'

export const PASS: Outcome = Object.freeze({ status: 'pass' })

/** A pass carries no evidence, except the reasoning that a model was paid for. */
export function outcomeOf(found: Found, forbidden: boolean, keepsReasoning: boolean): Outcome {
  if (found.matches !== forbidden) {
    if (!keepsReasoning || 'explain' in found) return PASS
    return { status: 'pass', evidence: found.evidence, ...(found.detail && { detail: found.detail }) }
  }
  const { evidence, expected, observed, detail } = 'explain' in found ? found.explain() : found
  return {
    status: 'fail',
    evidence,
    ...(expected !== undefined && { expected }),
    ...(observed !== undefined && { observed }),
    ...(detail && { detail }),
  }
}

/** Whatever is thrown, and whether the property is required or forbidden, this is not a pass. */
export function outcomeOfThrown(error: unknown): Outcome {
  if (error instanceof ExpressionError) return { status: 'fail', evidence: `${error.message} ${error.remedy}` }
  if (error instanceof CheckError) {
    return { status: 'error', evidence: error.message, ...(typeof error.cause === 'string' && { detail: error.cause }) }
  }
  const cause = error instanceof UsageError ? error.problems[0]?.message : code(messageOf(error))
  return { status: 'error', evidence: `The check could not be made: ${cause}` }
}

export function outcomeOfFault(status: 'fail' | 'error', subject: string, fault: Fault): Outcome {
  const what = fault.kind === 'crash' ? 'crashed' : 'could not be made'
  return { status, evidence: `${subject} ${what}: ${code(fault.message)}` }
}

const WEIGHT = { pass: 0, error: 1, fail: 2 }

/** Of a property's outcomes on several turns or attempts: the first failure, or else the first error. */
export function worstOf(outcomes: readonly (Outcome | undefined)[]): Outcome | undefined {
  let worst: Outcome | undefined
  for (const outcome of outcomes) {
    if (outcome && (!worst || WEIGHT[outcome.status] > WEIGHT[worst.status])) worst = outcome
  }
  return worst
}
