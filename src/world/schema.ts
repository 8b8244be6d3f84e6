import * as z from 'zod'
import { jsonValue } from '../domain/json-value.ts'
import type { GatewaySpec, ToolSpec } from '../domain/world.ts'
import { priceSchema } from '../models/schema.ts'

const jsonObject = z.record(z.string(), jsonValue)
const callNumber = z.int().min(1)

const behaviour = {
  result: jsonValue.optional().describe('What the call returns, exactly as written. Default: `null`.'),
  result_template: jsonValue
    .optional()
    .describe('A result in which `{{ }}` is filled in from `args`, `state`, `tool_calls`, `input` and `now`.'),
  fault: z
    .enum(['rate_limit', 'error', 'timeout', 'empty', 'malformed'])
    .optional()
    .describe('`rate_limit`, `error` and `timeout` throw; `empty` and `malformed` return.'),
  message: z.string().optional().describe('The message of a fault that throws.'),
  set: jsonObject.optional().describe('New values for keys of the state, as templates, unless the call throws.'),
}

const ruleSchema = z.strictObject({
  args: jsonObject.optional().describe('The rule applies to a call that has these arguments, among others.'),
  if: z.string().optional().describe('The rule applies while this expression is true.'),
  ...behaviour,
})

const preconditionSchema = z.strictObject({
  after: z.string().optional().describe('A tool that must have been called before, without an error.'),
  expr: z.string().optional().describe('An expression that must be true.'),
  message: z.string().optional().describe('What a rejected call is told.'),
})

const toolSchema = z.strictObject({
  description: z.string().optional().describe('What a model or an MCP client is told about the tool.'),
  parameters: jsonObject.optional().describe('A JSON Schema for the arguments. A call that breaks it is rejected.'),
  ...behaviour,
  fault_at: z
    .union([callNumber, z.array(callNumber).min(1)])
    .optional()
    .describe('Only these calls, counted from 1, get the `fault`, which is then `error` by default.'),
  when: z.array(ruleSchema).optional().describe('Results chosen by arguments or state. The first that applies wins.'),
  sequence: z
    .array(z.strictObject(behaviour))
    .min(1)
    .optional()
    .describe('Results for the first call, the second and so on. The last one repeats.'),
  requires: z.array(preconditionSchema).optional().describe('Preconditions. A call that breaks one is rejected.'),
  state: jsonObject.optional().describe('The first values of keys of the state, which all the tools share.'),
})

export const toolsSchema: z.ZodType<Record<string, ToolSpec>> = z
  .record(z.string().min(1), toolSchema)
  .describe('Simulated tools, by name.')

const stepSchema = z.strictObject({
  text: z.string().optional().describe('What the model says.'),
  tool_calls: z
    .array(
      z.strictObject({
        name: z.string().min(1).describe('The tool.'),
        arguments: jsonValue.optional().describe('Its arguments. A string is sent as it is, so it can be malformed.'),
      }),
    )
    .optional()
    .describe('The calls that the model asks for.'),
  truncated: z.boolean().optional().describe('The reply ends as one does that reaches the token limit.'),
  error: z
    .strictObject({
      status: z.int().min(400).max(599).describe('The HTTP status.'),
      message: z.string().optional().describe("The provider's message."),
    })
    .optional()
    .describe('The provider fails instead of replying.'),
  times: z.int().min(1).max(1000).optional().describe('How many requests in a row get this step. Default: 1.'),
})

const upstream = z.url({ protocol: /^https?$/ }).optional()

const gatewayOptions = z.strictObject({
  upstreams: z
    .strictObject({
      openai: upstream.describe("Default: what `OPENAI_BASE_URL` was, or else OpenAI's own."),
      anthropic: upstream.describe("Default: what `ANTHROPIC_BASE_URL` was, or else Anthropic's own."),
      azure: upstream.describe("The resource's endpoint. Default: what `AZURE_OPENAI_ENDPOINT` was."),
      gemini: upstream.describe("Default: what `GOOGLE_GEMINI_BASE_URL` was, or else Google's own."),
      ollama: upstream.describe('Default: what `OLLAMA_HOST` was, or else port 11434 of this machine.'),
      bedrock: upstream.describe('Default: what `AWS_ENDPOINT_URL_BEDROCK_RUNTIME` was, or else that of `AWS_REGION`.'),
    })
    .optional()
    .describe('The base URLs that requests are passed on to.'),
  prices: z
    .record(z.string(), priceSchema)
    .optional()
    .describe('By model, as the request or the response names it. Without a price the cost is unknown.'),
  script: z
    .array(z.union([z.string(), stepSchema]))
    .optional()
    .describe('The replies of a scripted model, in order. No provider is called.'),
  replay: z
    .strictObject({
      ignore_fields: z
        .array(z.string().min(1))
        .optional()
        .describe('Keys of requests and arguments, at any depth, that may differ from the recording.'),
      ignore_patterns: z
        .array(z.string().min(1))
        .optional()
        .describe('Regular expressions for text that may differ from the recording, such as a request id.'),
      max_age_days: z.number().positive().optional().describe('An older recording is reported. Default: 90.'),
    })
    .optional()
    .describe('How requests are matched with a recording.'),
})

/** `false` turns the suite's gateway off for one case: the loader then leaves `gateway` out. */
export const gatewaySchema: z.ZodType<GatewaySpec | false> = z
  .union([z.boolean(), gatewayOptions])
  .transform((value) => (value === true ? {} : value))
  .describe('A loopback proxy between the application and its model, which yields the trace, usage and cost.')
