import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { commandSchema, durationSchema, wholeNumber, wordSchema } from '../setting-schemas.ts'

const part = (what: string): z.ZodOptional<typeof jsonValue> =>
  jsonValue.optional().describe(`A template for the reply's \`${what}\`.`)

const replyParts = z.strictObject({
  output: part('output'),
  messages: part('messages'),
  tool_calls: part('tool_calls'),
  context: part('context'),
  state: part('state'),
  events: part('events'),
  finish_reasons: part('finish_reasons'),
  usage: part('usage'),
  fingerprint: part('fingerprint'),
})

const session = z.strictObject({
  id: z.string().describe('A template that reads the id from a response, such as `{{ body.session_id }}`.'),
  url: z.string().optional().describe('Gets a POST before the first turn. Without it, the first reply issues the id.'),
  body: jsonValue.optional().describe('A template for the body of that POST. Default: `{}`.'),
})

export const httpOptions = z
  .strictObject({
    url: z.string().describe('The endpoint. It may hold templates.'),
    method: z.enum(['POST', 'PUT', 'PATCH', 'GET']).optional().describe('Default: `POST`. A `GET` has no body.'),
    headers: z.record(z.string(), wordSchema).optional().describe('Headers for each request. They may hold templates.'),
    body: jsonValue.optional().describe('A template for the body. Default: the request itself.'),
    reply: z
      .union([z.string(), replyParts])
      .optional()
      .describe('A template that makes the reply from `body`, `status`, `headers`, `text` and `chunks`.'),
    chunk_text: z
      .string()
      .optional()
      .describe('For a streamed reply: a template for the text in one `chunk`. Common shapes need none.'),
    reply_statuses: z
      .array(wholeNumber(100, 599))
      .optional()
      .describe('Statuses outside 2xx that are replies, which properties check as `http_status`.'),
    session: session.optional().describe('A session id that the server issues.'),
    start: commandSchema.optional().describe('Launches the service, which is stopped after the job.'),
    ready: z
      .string()
      .optional()
      .describe(
        'A URL, or a path on `url`, that answers 2xx once the service is up. Default: any answer from its host.',
      ),
    ready_timeout: durationSchema.optional().describe('How long to wait for that. Default: `60s`.'),
  })
  .describe('An endpoint that gets a POST of the request.')

export type HttpOptions = z.output<typeof httpOptions>

/** What the templates that read a response can use, besides the request's names. */
export const RESPONSE_NAMES = ['body', 'status', 'headers', 'text', 'chunks']
