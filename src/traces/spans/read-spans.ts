import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { objectsIn } from '../json-parts.ts'
import { textOrUndefined } from '../message.ts'
import { numberOf, structured } from './attributes.ts'
import { platformSpans } from './platform-runs.ts'
import type { Span } from './span.ts'

/** What OpenInference puts in place of content that it is told to hide. */
const HIDDEN = '__REDACTED__'

/** The spans of an OTLP, Tempo, Jaeger, Langfuse or LangSmith export, or the one that this is. `undefined` if it is none of these. */
export function readSpans(value: JsonObject): Span[] | undefined {
  const ofPlatform = platformSpans(value)
  if (ofPlatform) return ofPlatform
  if (Array.isArray(value.logRecords ?? value.log_records))
    return objectsIn(value.logRecords ?? value.log_records).flatMap(readLogRecord)
  const children =
    value.resourceLogs ??
    value.resource_logs ??
    value.scopeLogs ??
    value.scope_logs ??
    value.resourceSpans ??
    value.resource_spans ??
    value.batches ??
    value.scopeSpans ??
    value.scope_spans ??
    value.instrumentationLibrarySpans ??
    value.spans
  if (Array.isArray(children)) return objectsIn(children).flatMap((child) => readSpans(child) ?? [])
  const nested = [value.data, value.traces, value.trace].flatMap((inner) =>
    isObject(inner) ? [inner] : objectsIn(inner),
  )
  const found = nested.map(readSpans).filter((spans) => spans !== undefined)
  if (found.length > 0) return found.flat()
  const span = readSpan(value)
  return span && [span]
}

function readSpan(span: JsonObject): Span | undefined {
  const context = [span.spanContext, span.context, span._spanContext].find(isObject) ?? span
  const id = textOrUndefined(context.spanId ?? context.span_id ?? context.spanID ?? (span.traceId && span.id))
  if (id === undefined) return undefined
  const parent = [span.parentSpanContext, ...objectsIn(span.references)].find(isObject)
  const written = Object.entries(attributesOf(span.attributes ?? span.tags))
  const attributes = Object.fromEntries(written.filter(([, value]) => value !== HIDDEN))
  const events = objectsIn(span.events ?? span.span_events ?? span.logs).map((event) => {
    const fields = attributesOf(event.attributes ?? event.fields)
    return { name: asText(event.name ?? event.event_name ?? fields.event), attributes: fields }
  })
  const startMs = timeMs(span.startTimeUnixNano ?? span.start_time_unix_nano ?? span.start_time ?? span.startTime)
  const end = span.endTimeUnixNano ?? span.end_time_unix_nano ?? span.end_time ?? span.endTime
  return {
    traceId: asText(context.traceId ?? context.trace_id ?? context.traceID),
    id,
    parentId: textOrUndefined(
      span.parentSpanId ?? span.parent_span_id ?? span.parent_id ?? span.parentId ?? parent?.spanId ?? parent?.spanID,
    ),
    name: asText(span.name ?? span.operationName),
    startMs,
    // Jaeger gives a duration, in microseconds.
    endMs: end === undefined ? startMs + (numberOf(span.duration) ?? 0) / 1000 : timeMs(end),
    attributes,
    events,
    error: errorOf(span.status, attributes, events),
  }
}

/** A log record is an event of the span that it names. `stepsOf` joins the two. */
function readLogRecord(record: JsonObject): Span[] {
  const span = readSpan(record)
  if (!span) return []
  const body = structured(valueOf(record.body))
  const name = asText(record.eventName ?? record.event_name ?? span.attributes['event.name'])
  const at = timeMs(record.timeUnixNano ?? record.observedTimeUnixNano)
  const events = [{ name, attributes: { ...span.attributes, ...(isObject(body) && body) } }]
  return [{ ...span, name: '', startMs: at, endMs: at, attributes: {}, events, error: undefined, isLog: true }]
}

/** An object, OTLP's list of typed values, or Jaeger's list of tags. */
function attributesOf(attributes: Json | undefined): JsonObject {
  if (isObject(attributes)) return attributes
  return Object.fromEntries(objectsIn(attributes).map(({ key, value }) => [asText(key), valueOf(value)]))
}

function valueOf(value: Json | undefined): Json {
  if (!isObject(value)) return value ?? null
  const [type = '', inner = null] = Object.entries(value)[0] ?? []
  if (isObject(inner))
    return type.startsWith('array') ? objectsIn(inner.values).map(valueOf) : attributesOf(inner.values)
  return type.startsWith('int') ? Number(inner) : inner
}

/** Exports count from 1970 in anything from seconds to nanoseconds. The size of the number tells which. */
function timeMs(time: Json | undefined): number {
  if (Array.isArray(time)) return Number(time[0]) * 1000 + Number(time[1]) / 1e6
  const count = numberOf(time)
  if (count === undefined) return Date.parse(asText(time)) || 0
  if (count > 1e17) return count / 1e6
  if (count > 1e14) return count / 1000
  return count > 1e11 ? count : count * 1000
}

function errorOf(status: Json | undefined, attributes: JsonObject, events: Span['events']): string | undefined {
  const { code, status_code: statusCode, message, description } = isObject(status) ? status : {}
  const failed =
    /^2$|ERROR/i.test(asText(code ?? statusCode ?? attributes['otel.status_code'])) || attributes.error === true
  if (!failed && attributes['error.type'] === undefined) return undefined
  const exception = events.find(({ name }) => name === 'exception')?.attributes['exception.message']
  return asText(
    message || description || attributes['otel.status_description'] || exception || attributes['error.type'] || 'error',
  )
}
