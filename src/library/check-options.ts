import * as z from 'zod'
import { LIMITS } from '../domain/limits.ts'
import { UsageError } from '../domain/problem.ts'
import { issuesOf } from '../files/zod-issues.ts'
import type { RunOptions } from './run-options.ts'

const texts = z.array(z.string())
const callback = z.custom((value) => typeof value === 'function', 'must be a function')

const optionsSchema = z
  .strictObject({
    config: z.string(),
    out: z.string(),
    baseline: z.string(),
    cwd: z.string(),
    cases: texts,
    slices: texts,
    changed: texts,
    since: z.string(),
    live: z.boolean(),
    resume: z.boolean(),
    seed: z.int().min(0),
    runs: z.int().min(1).max(LIMITS.runsPerCase),
    env: z.looseObject({}),
    signal: z.custom((value) => value instanceof AbortSignal, 'must be an `AbortSignal`'),
    onLog: callback,
    onProgress: callback,
  } satisfies Record<keyof RunOptions, z.ZodType>)
  .partial()

/** JavaScript has no compiler to catch a misspelt `baseline`, without which nothing would be compared. */
export function checkOptions(options: RunOptions): void {
  const checked = issuesOf(optionsSchema, options, 'options')
  if ('issues' in checked) throw new UsageError(checked.issues.map(({ message, remedy }) => ({ message, remedy })))
}
