import * as z from 'zod'
import { jsonValue } from '../domain/json-value.ts'
import type { ModelSpec } from '../domain/model.ts'

export const priceSchema = z
  .strictObject({
    input: z.number().min(0).describe('For input tokens.'),
    output: z.number().min(0).describe('For output tokens, with those of reasoning.'),
    cached: z.number().min(0).optional().describe("For input tokens read from the provider's cache. Default: `input`."),
  })
  .describe('Dollars a million tokens. Without it the cost is unknown.')

const modelSchema: z.ZodType<ModelSpec> = z.strictObject({
  provider: z
    .enum(['openai', 'anthropic', 'azure', 'google', 'vertex', 'bedrock', 'local'])
    .describe(
      "`openai` is any endpoint with OpenAI's protocol, `google` the Gemini API, and `local` a Hugging Face embedding model.",
    ),
  model: z.string().describe("The model's name. Prefer a dated one to a floating alias."),
  api: z
    .enum(['chat', 'responses'])
    .optional()
    .describe(
      "For `openai` and `azure`. Default: `responses` at OpenAI's own address, unless `parameters` or a recording need Chat Completions.",
    ),
  base_url: z
    .string()
    // A variable that is not set stays as it is written, and is named when a case needs it.
    .refine(
      (url) => /^https?:\/\/\S+$|\$\{/i.test(url.trim()),
      'must be an address that starts with http:// or https://',
    )
    .optional()
    .describe("The endpoint, with its version and any query. Default: the provider's own, or `AZURE_OPENAI_ENDPOINT`."),
  api_key: z
    .string()
    .optional()
    .describe(
      'Usually `${NAME}`. Default, without `base_url`: `OPENAI_API_KEY`, `ANTHROPIC_API_KEY`, `AZURE_OPENAI_API_KEY`, `GEMINI_API_KEY`, `GOOGLE_VERTEX_API_KEY`, and `AWS_BEARER_TOKEN_BEDROCK` or the AWS keys.',
    ),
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
