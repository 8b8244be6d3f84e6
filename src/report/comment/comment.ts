import type { Problem } from '../../domain/problem.ts'
import type { Result } from '../../domain/result.ts'

export function renderComment(result: Result): string {
  return `### ${result.verdict}\n`
}

export function renderSummary(result: Result): string {
  return renderComment(result)
}

export function renderProblems(problems: readonly Problem[], _root: string): string {
  return `### The suite has ${problems.length} problems\n`
}
