import { canonicalJson, jsonText } from '../../domain/json.ts'
import { aiSdk } from '../conventions/ai-sdk.ts'
import { genAi } from '../conventions/gen-ai.ts'
import { openInference } from '../conventions/openinference.ts'
import type { Convention, Span, SpanStep } from './span.ts'

const CONVENTIONS: Convention[] = [openInference, aiSdk, genAi]

/** A step with its span, and the steps that it ran inside, nearest first. */
export type Placed<Kind extends SpanStep = SpanStep> = Kind & { span: Span; within: Placed[] }

/** The spans of one trace that say something about a model or a tool, in the order in which they started. */
export function stepsOf(spans: Span[]): Placed[] {
  const byId = new Map(spans.filter(({ isLog }) => !isLog).map((span) => [span.id, span]))
  for (const log of spans.filter(({ isLog }) => isLog)) {
    const span = byId.get(log.id) ?? { ...log, attributes: { 'gen_ai.operation.name': 'chat' }, events: [] }
    if (log.events[0]!.name.startsWith('gen_ai.'))
      byId.set(log.id, { ...span, events: [...span.events, ...log.events] })
  }
  const steps = new Map<string, Placed>()
  for (const span of [...byId.values()].toSorted((a, b) => a.startMs - b.startMs)) {
    let step: SpanStep | undefined
    for (const convention of CONVENTIONS) step ??= convention(span)
    if (step) steps.set(span.id, { ...step, span, within: [] })
  }
  for (const step of steps.values()) {
    const seen = new Set([step.span.id])
    for (let id = step.span.parentId; id !== undefined && !seen.has(id); id = byId.get(id)?.parentId) {
      seen.add(id)
      const parent = steps.get(id)
      if (parent) step.within.push(parent)
    }
  }
  const kept = new Map<string, Placed[]>()
  return [...steps.values()].filter((step) => {
    if (step.kind !== 'model' || step.output.length === 0) return true
    const said = step.output
      .flatMap((one) =>
        one.role === 'assistant' ? [one.text, ...one.calls.map((call) => [call.name, call.arguments])] : [],
      )
      .filter(Boolean)
    const key = canonicalJson([step.input.filter(({ role }) => role !== 'system').length, said])
    const twin = kept
      .get(key)
      ?.find(
        (other) => other.span.name !== step.span.name && !step.within.includes(other) && !other.within.includes(step),
      )
    kept.set(key, [...(kept.get(key) ?? []).filter((other) => other !== twin), ...(twin ? [] : [step])])
    // A framework's and an SDK's instrumentation each record the call. The one that knows the calls' ids knows more.
    if (twin?.kind === 'model' && jsonText(step.output).length > jsonText(twin.output).length) twin.output = step.output
    return twin === undefined
  })
}

/** A framework and its model's SDK often both record one call, one span inside the other. These are the inner ones. */
export function innermost<Kind extends Placed>(steps: Kind[]): Kind[] {
  const outer = new Set(
    steps.flatMap(({ within }) => {
      // A model call inside a tool is a call of its own.
      const toolAt = within.findIndex(({ kind }) => kind === 'tool')
      return toolAt < 0 ? within : within.slice(0, toolAt)
    }),
  )
  return steps.filter((step) => !outer.has(step))
}
