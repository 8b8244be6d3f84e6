import { formatProblem, type Problem } from '../../domain/problem.ts'
import { relativePath } from '../../domain/relative-path.ts'
import type { Log } from '../log.ts'

/** GitHub shows ten errors a step, and the failure itself is one. */
const MOST_ANNOTATED = 9

export function annotateProblems(problems: Problem[], root: string, log: Log): void {
  const fromRoot = (file: string): string => relativePath(root, file)
  for (const [index, problem] of problems.entries()) {
    const message = formatProblem(problem, fromRoot)
    const { place } = problem
    if (index >= MOST_ANNOTATED) log.info(message)
    else log.annotate({ level: 'error', message, ...place, file: place && fromRoot(place.file) })
  }
}
