import { asText, isObject, type Json, type JsonObject, parseJson } from '../../domain/json.ts'
import { objectIn, objectsIn, textIn } from '../json-parts.ts'
import { textOrUndefined } from '../message.ts'
import { structured } from './attributes.ts'
import type { Span } from './span.ts'

// Langfuse's observations and LangSmith's runs, as the OpenInference spans that they amount to.

const KINDS: Record<string, string> = {
  GENERATION: 'LLM',
  LLM: 'LLM',
  TOOL: 'TOOL',
  AGENT: 'AGENT',
  RETRIEVER: 'RETRIEVER',
}

/** `undefined` if the value is of neither. */
export function platformSpans(value: JsonObject): Span[] | undefined {
  if (typeof value.run_type === 'string') return ofLangSmith(value)
  if (Array.isArray(value.runs) && objectsIn(value.runs).some((run) => run.run_type))
    return objectsIn(value.runs).flatMap((run) => ofLangSmith(run))
  if (typeof value.traceId === 'string' && 'parentObservationId' in value) return [ofLangfuse(value)]
  const trace = isObject(value.trace) ? value.trace : value
  const observations = objectsIn(value.observations ?? trace.observations)
  if (observations.length === 0 && !('projectId' in trace && 'timestamp' in trace)) return undefined
  const spans = observations.map(ofLangfuse)
  const root = ofLangfuse({
    ...trace,
    type: 'AGENT',
    traceId: trace.id ?? null,
    id: `trace ${asText(trace.id)}`,
    startTime: trace.timestamp ?? null,
  })
  if (spans.length > 0)
    [root.startMs, root.endMs] = [
      Math.min(...spans.map(({ startMs }) => startMs)),
      Math.max(...spans.map(({ endMs }) => endMs)),
    ]
  return [root, ...spans.map((span) => ({ ...span, parentId: span.parentId ?? root.id }))]
}

function ofLangfuse(observation: JsonObject): Span {
  const { type, name, parentObservationId: parent, usageDetails, usage } = observation
  const recorded = objectIn(objectIn(structured(observation.metadata)).attributes)
  const tokens = objectIn(usageDetails ?? usage)
  return spanOf({
    ids: { traceId: asText(observation.traceId), id: asText(observation.id), parentId: textOrUndefined(parent) },
    name: textIn(recorded['gen_ai.tool.name'] ?? recorded['ai.toolCall.name'] ?? name),
    kind: KINDS[asText(type).toUpperCase()],
    times: [observation.startTime, observation.endTime],
    values: [decoded(observation.input), decoded(observation.output)],
    error: observation.level === 'ERROR' ? asText(observation.statusMessage ?? 'error') : undefined,
    more: {
      'tool.id': recorded['gen_ai.tool.call.id'] ?? recorded['ai.toolCall.id'],
      'llm.model_name': observation.model,
      'llm.token_count.prompt': observation.inputUsage ?? tokens.input,
      'llm.token_count.completion': observation.outputUsage ?? tokens.output,
      'llm.cost.total': observation.totalCost ?? observation.calculatedTotalCost,
    },
  })
}

function ofLangSmith(run: JsonObject, parent?: Span): Span[] {
  const id = asText(run.id)
  const kind = KINDS[asText(run.run_type).toUpperCase()]
  const [inputs, outputs] = [objectIn(run.inputs), objectIn(run.outputs)]
  const isWrapped = kind === 'TOOL' && Object.keys(inputs).join() === 'input'
  const span = spanOf({
    ids: {
      traceId: asText(run.trace_id ?? parent?.traceId ?? id),
      id,
      parentId: textOrUndefined(run.parent_run_id) ?? parent?.id,
    },
    name: textIn(run.name),
    kind,
    times: [run.start_time, run.end_time],
    values: [
      isWrapped ? inputs.input : run.inputs,
      kind === 'TOOL' ? (outputs.output ?? run.outputs) : kind === 'RETRIEVER' ? outputs.documents : run.outputs,
    ],
    error: textOrUndefined(run.error),
    more: {
      'llm.model_name': objectIn(objectIn(run.extra).metadata).ls_model_name,
      'llm.token_count.prompt': run.prompt_tokens,
      'llm.token_count.completion': run.completion_tokens,
      'llm.cost.total': run.total_cost,
    },
  })
  return [span, ...objectsIn(run.child_runs).flatMap((child) => ofLangSmith(child, span))]
}

interface Parts {
  ids: Pick<Span, 'traceId' | 'id' | 'parentId'>
  name: string
  kind: string | undefined
  times: [start: Json | undefined, end: Json | undefined]
  values: [input: Json | undefined, output: Json | undefined]
  error: string | undefined
  /** Kept only for a model or a tool, since the steps around them repeat their sums. */
  more: Record<string, Json | undefined>
}

function spanOf({ ids, name, kind, times, values: [input, output], error, more }: Parts): Span {
  const documents = (kind === 'RETRIEVER' ? objectsIn(output) : []).flatMap((document, at) => {
    const fields = objectIn(document.kwargs ?? document)
    return Object.entries({
      id: fields.id,
      content: fields.page_content ?? fields.pageContent ?? fields.text ?? fields.content,
    }).map(([key, value]) => [`retrieval.documents.${at}.document.${key}`, value] as const)
  })
  const attributes = {
    // An inner step, such as a graph's router, gives no reply.
    'openinference.span.kind': kind ?? (ids.parentId === undefined ? 'CHAIN' : undefined),
    'input.value': input,
    'output.value': output,
    ...((kind === 'LLM' || kind === 'TOOL') && more),
    ...Object.fromEntries(documents),
  }
  const [startMs = 0, endMs] = times.map((time) => Date.parse(textIn(time)) || undefined)
  const known = Object.entries(attributes).filter((entry): entry is [string, Json] => (entry[1] ?? null) !== null)
  return { ...ids, name, startMs, endMs: endMs ?? startMs, attributes: Object.fromEntries(known), events: [], error }
}

/** Langfuse's exports hold JSON as text, sometimes twice over. */
function decoded(value: Json | undefined): Json | undefined {
  const inner = typeof value === 'string' && /^\s*["[{]/.test(value) ? parseJson(value) : undefined
  return inner === undefined ? value : decoded(inner)
}
