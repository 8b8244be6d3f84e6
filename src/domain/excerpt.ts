import * as z from 'zod'

/** A run as a report shows it: redacted, then cut to size, and all of it text. */
export const excerptSchema = z.object({
  run: z.int(),
  input: z.string().optional(),
  output: z.string().optional(),
  transcript: z.array(z.object({ role: z.string(), text: z.string() })).optional(),
  tool_calls: z
    .array(
      z.object({
        name: z.string(),
        arguments: z.string(),
        result: z.string().optional(),
        error: z.string().optional(),
      }),
    )
    .optional(),
  context: z.array(z.object({ id: z.string(), text: z.string() })).optional(),
  claims: z.record(z.string(), z.string()).optional(),
  retries: z.array(z.string()).optional(),
  error: z.object({ kind: z.string(), message: z.string(), detail: z.string().optional() }).optional(),
})
export type Excerpt = z.infer<typeof excerptSchema>

/** An outcome that is not a pass, with the run that it was found on. */
export const findingSchema = z.object({
  status: z.enum(['fail', 'error']),
  evidence: z.string(),
  expected: z.string().optional(),
  observed: z.string().optional(),
  detail: z.string().optional(),
  turn: z.int().optional(),
  excerpt: excerptSchema.optional(),
  /** For a relation: what was changed, and the run of the changed request. */
  change: z.string().optional(),
  follow_up: excerptSchema.optional(),
})
export type Finding = z.infer<typeof findingSchema>

/** A reply kept for "before and after". It `passed` if no enforced property failed on it. */
export const sampleSchema = z.object({ output: z.string(), passed: z.boolean(), route: z.array(z.string()).optional() })
export type Sample = z.infer<typeof sampleSchema>
