import * as z from 'zod'
import { messageOf } from '../domain/problem.ts'
import { PII_KINDS } from '../facts/personal-data.ts'

const pattern = z.string().superRefine((source, context) => {
  try {
    if (new RegExp(source).test('')) context.addIssue({ code: 'custom', message: 'the pattern matches empty text' })
  } catch (error) {
    context.addIssue({ code: 'custom', message: messageOf(error) })
  }
})

export const redactSchema = z.strictObject({
  patterns: z.array(pattern).default([]).describe('Regular expressions whose matches are replaced by stand-ins.'),
  kinds: z.array(z.enum(PII_KINDS)).default([]).describe('Kinds of personal data that are replaced by stand-ins.'),
  region: z
    .string()
    .regex(/^[A-Z]{2}$/, 'must be a country code of two capital letters, such as DE')
    .optional()
    .describe('The country of phone numbers that are written without `+`.'),
})
