import path from 'node:path'
import { formatProblem, type Problem } from '../domain/problem.ts'

const MOST_PROBLEMS = 200

export function describeProblems(problems: Problem[], cwd: string): string {
  const shown = problems
    .slice(0, MOST_PROBLEMS)
    .map((problem) => formatProblem(problem, (file) => shortPath(file, cwd)))
  const more = problems.length - shown.length
  return [...shown, ...(more > 0 ? [`… and ${more} more problems.`] : [])].join('\n')
}

/** A path as the user would type it. */
export function shortPath(file: string, cwd: string): string {
  const relative = path.relative(cwd, file)
  return relative === '' || relative.startsWith(`..${path.sep}..`) ? file : relative
}
