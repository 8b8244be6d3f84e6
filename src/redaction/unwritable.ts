import { messageOf, type Problem } from '../domain/problem.ts'

export function unwritable(file: string, error: unknown): Problem {
  return {
    place: { file },
    message: `The file could not be written: ${messageOf(error)}`,
    remedy: 'Check that the folder can be written to, and has room.',
  }
}
