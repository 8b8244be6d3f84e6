import type { Result } from '../domain/result.ts'

/** Plain text for a line of a file, which is named from the repository's root. */
export interface Annotation {
  level: 'error' | 'warning' | 'notice'
  title: string
  message: string
  file: string
  line?: number
}

export function annotationsOf(result: Result): Annotation[] {
  return result.reasons.map(({ message }) => ({ level: 'error', title: 'Passband', message, file: result.suite.file }))
}
