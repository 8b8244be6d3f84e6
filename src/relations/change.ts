import type * as z from 'zod'
import type { Case } from '../domain/case.ts'
import type { Issue } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'

export interface ChangedCase {
  case: Case
  /** What was changed, in words. */
  description: string
}

/** The change cannot be made to this case. The relation's outcome is `error`. */
export class ChangeError extends Error {}

interface Definition<Schema extends z.ZodType> {
  name: string
  summary: string
  options: Schema
  /** The files that it reads, relative to the suite. */
  files?(options: z.output<Schema>): string[]
  inspect?(options: z.output<Schema>, suite: Pick<Suite, 'dir' | 'models'>): Issue[]
  apply(original: Case, options: z.output<Schema>, context: { seed: number; suite: Suite }): ChangedCase
}

/** A change of a request, whose follow-up run a relation checks. */
export type Change = Definition<z.ZodType>

export function defineChange<Schema extends z.ZodType>(definition: Definition<Schema>): Change {
  return definition
}
