import type { Issue } from '../domain/problem.ts'

/** An expression is not valid, or cannot be evaluated on the data at hand. */
export class ExpressionError extends Error {
  readonly remedy: string
  /** Whether the cause is a field that the data lacks. */
  readonly missing: boolean
  /** The names that the expression reads. */
  readonly names: ReadonlySet<string>

  constructor(message: string, remedy: string, cause: { missing?: boolean; names?: ReadonlySet<string> } = {}) {
    super(message)
    this.name = 'ExpressionError'
    this.remedy = remedy
    this.missing = cause.missing ?? false
    this.names = cause.names ?? new Set()
  }

  toIssue(path: Issue['path']): Issue {
    return { path, message: this.message, remedy: this.remedy }
  }
}
