import type { Json, JsonObject } from '../../domain/json.ts'
import type { Usage } from '../../domain/reply.ts'
import type { Document } from '../../domain/request.ts'
import type { Message } from '../message.ts'

/** A span of any export format. */
export interface Span {
  traceId: string
  id: string
  parentId?: string
  name: string
  startMs: number
  endMs: number
  /** Flat, with dotted keys. */
  attributes: JsonObject
  events: { name: string; attributes: JsonObject }[]
  /** Why it failed, if it did. */
  error?: string
  /** It is only a log record, with an event of the span of the same id. */
  isLog?: true
}

/** A call of a model, or an agent's whole work. Content that the instrumentation did not capture is empty. */
export interface Exchange {
  kind: 'model' | 'agent'
  input: Message[]
  output: Message[]
  usage?: Usage
  model?: string
}

export interface ToolStep {
  kind: 'tool'
  id?: string
  name: string
  arguments?: Json
  result?: Json
}

export type SpanStep = Exchange | ToolStep | { kind: 'retrieval'; documents: Document[] }

/** Says what a span means in one set of conventions, or returns `undefined` if it follows another. */
export type Convention = (span: Span) => SpanStep | undefined
