import type { Verdict } from '../../domain/decision.ts'
import { messageOf, type Problem, UsageError } from '../../domain/problem.ts'
import type { Result } from '../../domain/result.ts'
import { code } from '../../domain/text.ts'
import type { Log } from '../log.ts'

/** What a step has to tell: a result, or why there is none. */
export type Outcome = { result: Result } | { problems: Problem[] }

/** Without a result it is `error`, so that a later step cannot take it for a pass. */
export function verdictOf(outcome: Outcome): Verdict {
  return 'result' in outcome ? outcome.result.verdict : 'error'
}

/** Redacted here, since a secret that a report has cut through is no longer found. */
export function problemsOf(error: unknown, log: Log): Problem[] {
  const redacted = (text: string): string => log.redactor().text(text)
  if (error instanceof UsageError) {
    return error.problems.map((problem) => ({
      ...problem,
      message: redacted(problem.message),
      remedy: redacted(problem.remedy),
    }))
  }
  if (error instanceof Error && error.stack) log.info(error.stack)
  return [
    {
      message: `Passband stopped unexpectedly: ${code(redacted(messageOf(error)))}.`,
      remedy: "Run the job again. If this happens again, report it as a bug, with the job's log.",
    },
  ]
}
