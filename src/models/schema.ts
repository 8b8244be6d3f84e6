import * as z from 'zod'
import { jsonValue } from '../domain/json-value.ts'
import type { ModelSpec } from '../domain/model.ts'

const priceSchema = z
  .strictObject({ input: z.number().min(0), output: z.number().min(0) })
  .describe('Dollars a million tokens. Without it the cost is unknown.')

const modelSchema: z.ZodType<ModelSpec> = z.strictObject({
  provider: z
    .enum(['openai', 'anthropic', 'local'])
    .describe(
      '`openai` is any Chat Completions endpoint, `anthropic` the Messages API, `local` a Hugging Face embedding model.',
    ),
  model: z.string().describe("The model's name. Prefer a dated one to a floating alias."),
  base_url: z
    .string()
    // A variable that is not set stays as it is written, and is named when a case needs it.
    .refine(
      (url) => /^https?:\/\/\S+$|\$\{/i.test(url.trim()),
      'must be an address that starts with http:// or https://',
    )
    .optional()
    .describe("The endpoint, ending in `/v1`. Default: the provider's own."),
  api_key: z
    .string()
    .optional()
    .describe('Usually `${NAME}`. Default, without `base_url`: `OPENAI_API_KEY` or `ANTHROPIC_API_KEY`.'),
  headers: z.record(z.string(), z.string()).optional().describe('More headers for each call.'),
  parameters: z
    .record(z.string(), jsonValue)
    .optional()
    .describe('Sent as they are, such as `temperature`. Nothing else is sent.'),
  price: priceSchema.optional(),
  concurrency: z.int().min(1).max(1000).optional().describe('The most calls at once that check runs. Default: 8.'),
  retries: z.int().min(0).max(20).optional().describe('The further attempts at such a call. Default: 3.'),
  timeout_seconds: z.number().positive().max(86_400).optional().describe('The limit on each attempt. Default: 120.'),
})

export const modelsSchema = z.record(z.string(), modelSchema)
