import fs from 'node:fs'
import { isObject, type Json } from '../domain/json.ts'
import { LIMITS } from '../domain/limits.ts'
import { UsageError, type Place } from '../domain/problem.ts'
import { formatOf } from '../files/format.ts'
import { parseJsonValues } from '../files/json/parse-json-values.ts'
import { readRecords } from '../files/read-records.ts'
import { readText } from '../files/read-text.ts'
import { importConversation } from '../traces/import-conversation.ts'
import type { Imported } from '../traces/imported.ts'
import { ReplyError } from '../traces/message.ts'
import { importTrace } from '../traces/spans/import-trace.ts'
import { readSpans } from '../traces/spans/read-spans.ts'
import type { Span } from '../traces/spans/span.ts'

const REMEDY =
  'Give conversations, OpenTelemetry spans (OTLP, Jaeger, Tempo or a flat list), or an export of Langfuse or LangSmith, as JSON or JSON Lines.'

interface Placed {
  value: Json
  place: Place
}

/** The traces in a file, one run each. Throws a `UsageError` for what is not understood, and if there is no trace. */
export async function* importTraces(file: string): AsyncGenerator<Imported> {
  const traces = new Map<string, Span[]>()
  let count = 0
  for await (const { value, place } of recordsIn(file)) {
    const spans = isObject(value) ? readSpans(value) : undefined
    for (const span of spans ?? []) {
      if (!traces.has(span.traceId)) traces.set(span.traceId, [])
      traces.get(span.traceId)?.push(span)
    }
    if (spans) continue
    const record = Array.isArray(value) ? { messages: value } : value
    const run = at(place, '', () => (isObject(record) ? importConversation(record, `trace-${count + 1}`) : undefined))
    if (!run) throw new UsageError({ place, message: 'This is neither a conversation nor a span.', remedy: REMEDY })
    count++
    yield run
  }
  for (const [id, spans] of traces) {
    const run = at({ file }, `In trace ${id}: `, () => importTrace(id || `trace-${count + 1}`, spans))
    if (!run) continue
    count++
    yield run
  }
  if (count > 0) return
  const message =
    traces.size > 0
      ? 'No span in this file follows the GenAI, OpenInference or AI SDK conventions.'
      : 'This file holds no trace.'
  throw new UsageError({ place: { file }, message, remedy: REMEDY })
}

function at<Value>(place: Place, prefix: string, read: () => Value): Value {
  try {
    return read()
  } catch (error) {
    throw error instanceof ReplyError
      ? new UsageError({ place, message: prefix + error.message, remedy: REMEDY })
      : error
  }
}

/** Each conversation, export or span. A list of messages is one conversation, and so is a file of them. */
async function* recordsIn(file: string): AsyncGenerator<Placed> {
  if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LIMITS.fileBytes) {
    yield* readRecords(file, { keyColumn: 'case_id' })
    return
  }
  const text = formatOf(file) === 'workbook' ? undefined : readText(file)
  if (text === undefined || formatOf(file) === 'table' || /^[\w "]+(?:[,;\t][\w ."-]+)+\r?\n/.test(text)) {
    const remedy =
      'Export the traces as JSON or JSON Lines. A table of replies needs no import: name it as a `recorded` target.'
    throw new UsageError({ place: { file }, message: 'This is a table, such as a CSV, and no file of traces.', remedy })
  }
  const documents = parseJsonValues(file, text)
  const values = documents.map(({ value }) => value)
  if (isConversation(values)) yield { value: values, place: { file } }
  else {
    for (const document of documents) {
      const { value } = document
      if (!Array.isArray(value) || isConversation(value)) yield { value, place: document.placeOf([]) }
      else for (const [index, item] of value.entries()) yield { value: item, place: document.placeOf([index]) }
    }
  }
}

function isConversation(items: Json[]): boolean {
  return items.some((item) => isObject(item) && (typeof item.role === 'string' || item.type === 'human'))
}
