import { asText, type Json } from '../../domain/json.ts'
import { stoppedBy } from '../../domain/reply.ts'
import type { Run } from '../../domain/run.ts'
import { isOfTest } from '../../domain/test-result.ts'
import { allMatches, compilePattern } from '../../expressions/pattern.ts'
import type { MetricSpec } from './schema.ts'

export type Metrics = Record<string, number | string>

export const BUILT_IN_METRICS = [
  'output_chars',
  'latency_ms',
  'tokens',
  'cost_usd',
  'tool_calls',
  'route',
  'stopped_by',
]

/** The figures that are known of a run. A failed run has only what it spent: the rest of it is not a reply. */
export function builtInMetrics(run: Run): Metrics {
  const { output, latency_ms, usage, tool_calls, error } = run
  const metrics: Metrics = {}
  if (usage?.input_tokens !== undefined && usage.output_tokens !== undefined)
    metrics.tokens = usage.input_tokens + usage.output_tokens
  if (usage?.cost_usd !== undefined) metrics.cost_usd = usage.cost_usd
  if (error) return metrics
  if (output !== undefined && !isOfTest(run)) metrics.output_chars = asText(output).length
  if (latency_ms !== undefined) metrics.latency_ms = latency_ms
  if (tool_calls) metrics.tool_calls = tool_calls.length
  const stopped = stoppedBy(run)
  if (stopped) metrics.stopped_by = stopped
  return metrics
}

/** A metric of the suite's own, from the value at its path: a number, or else a category. */
export function measure({ pattern, flags, count }: MetricSpec, value: Json | undefined): number | string | undefined {
  if (value === undefined || value === null) return undefined
  if (pattern !== undefined && count) return allMatches(asText(value), pattern, flags).length
  const measured = pattern === undefined ? value : compilePattern(pattern, flags).test(asText(value))
  if (typeof measured === 'number') return Number.isFinite(measured) ? measured : undefined
  if (typeof measured === 'boolean') return measured ? 'yes' : 'no'
  return asText(measured)
}
