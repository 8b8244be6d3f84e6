import fs from 'node:fs'
import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { readStored } from '../../files/read-stored.ts'
import { TOOL_ERROR_CODES } from '../tools/tool-error.ts'

export const RECORDING_FORMAT = 1

const responseSchema = z.object({
  status: z.int().min(200).max(599),
  content_type: z.string().regex(/^[ -~]*$/),
  /** Text; or a stream's events, one an item. */
  body: z.union([z.string(), z.array(z.string())]),
  base64: z.boolean().optional(),
})
export type RecordedResponse = z.infer<typeof responseSchema>

const exchangeSchema = z.object({
  turn: z.int().min(1),
  method: z.string(),
  path: z.string(),
  request: jsonValue,
  response: responseSchema,
})
export type RecordedExchange = z.infer<typeof exchangeSchema>

const callSchema = z.object({
  name: z.string(),
  arguments: jsonValue,
  result: jsonValue.optional(),
  malformed: z.boolean().optional(),
  error: z.object({ code: z.enum(TOOL_ERROR_CODES), message: z.string() }).optional(),
})
export type RecordedCall = z.infer<typeof callSchema>

const runSchema = z.object({
  run: z.int(),
  seed: z.int(),
  /** For the changed request of a relation: a digest of what it was given, and the order of its documents. */
  variant: z.object({ hash: z.string(), context_ids: z.array(z.string()) }).optional(),
  clock: z.string().refine((text) => !Number.isNaN(Date.parse(text)), 'Invalid time'),
  session: z.string().optional(),
  /** For each turn: the documents that the application retrieved. */
  contexts: z.array(z.array(z.object({ id: z.string(), text: z.string() }).catchall(jsonValue)).nullable()),
  fingerprint: z.record(z.string(), z.string()),
  tool_calls: z.array(callSchema),
  exchanges: z.array(exchangeSchema),
})
export type RecordedRun = z.infer<typeof runSchema>

const caseSchema = z.object({
  id: z.string(),
  recorded_at: z.iso.datetime(),
  /** The case's `environment.model`. */
  model: z.string().optional(),
  runs: z.array(runSchema).min(1),
})
export type RecordedCase = z.infer<typeof caseSchema>

const recordingSchema = z.object({ format: z.literal(RECORDING_FORMAT), cases: z.array(caseSchema) })

/** The cases of a recording by id, or `undefined` if there is no such file. Throws a `UsageError` for a bad one. */
export function readRecording(file: string): Map<string, RecordedCase> | undefined {
  if (!fs.existsSync(file)) return undefined
  const remedy = 'Restore it from version control, or delete it and run `passband run --record`.'
  const { cases } = readStored(file, { name: 'recording', format: RECORDING_FORMAT, schema: recordingSchema, remedy })
  return new Map(cases.map((recorded) => [recorded.id, recorded]))
}
