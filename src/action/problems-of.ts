import { messageOf, type Problem, UsageError } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import type { Log } from './log.ts'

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
