import * as z from 'zod'
import { asText } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'
import { compilePattern } from '../../expressions/pattern.ts'

export const failedIfOption = z
  .string()
  .min(1)
  .optional()
  .describe(
    'A pattern for a result that reports a failure, such as `^Error`. A call with an `error` has always failed.',
  )

export function hasFailed({ error, result }: ToolCall, failedIf: string | undefined): boolean {
  return error !== undefined || (failedIf !== undefined && compilePattern(failedIf).test(asText(result)))
}
