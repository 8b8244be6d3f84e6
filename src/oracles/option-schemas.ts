import * as z from 'zod'
import { messageOf } from '../domain/problem.ts'
import { compilePattern } from '../expressions/pattern.ts'

export const pathOption = z.string().min(1).default('output').describe('An expression for the value to look at.')

export const flagsOption = z
  .string()
  .regex(/^[dgimsuvy]*$/, 'holds a flag that JavaScript does not have; use i, m, s or u')
  .optional()
  .describe('The flags of the pattern, such as `i` to ignore case.')

/** A name or a list of names. */
export const namesOption = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)])

export function listOf<Item>(value: Item | Item[] | undefined): Item[] {
  if (value === undefined) return []
  return Array.isArray(value) ? value : [value]
}

/** Whether a name is among those of an option. An option that is absent takes in every name. */
export function isNamed(name: string, names: string | string[] | undefined): boolean {
  return names === undefined || (typeof names === 'string' ? names === name : names.includes(name))
}

/** A refinement: the patterns under these keys compile, with the object's `flags`. */
export function patternsCompile(
  ...keys: string[]
): (options: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (options, context) => {
    for (const key of keys) {
      const pattern = options[key]
      try {
        if (typeof pattern === 'string') compilePattern(pattern, options.flags as string | undefined)
      } catch (error) {
        context.addIssue({ code: 'custom', path: [key], message: `is not a JavaScript pattern: ${messageOf(error)}` })
      }
    }
  }
}

/** A refinement: there is a `min` or a `max`, and some number lies between them. */
export function boundsAreSound({ min, max }: { min?: number; max?: number }, context: z.RefinementCtx): void {
  if (min === undefined && max === undefined)
    context.addIssue({ code: 'custom', message: 'needs "min", "max" or both' })
  else if (min !== undefined && max !== undefined && min > max) {
    context.addIssue({ code: 'custom', path: ['min'], message: `is above "max" (${max}), so nothing could match` })
  }
}
