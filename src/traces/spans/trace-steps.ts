import { aiSdk } from '../conventions/ai-sdk.ts'
import { genAi } from '../conventions/gen-ai.ts'
import { openInference } from '../conventions/openinference.ts'
import type { Convention, Span, Step } from './span.ts'

const CONVENTIONS: Convention[] = [openInference, aiSdk, genAi]

/** A step with its span, and the steps that it ran inside, nearest first. */
export type Placed<Kind extends Step = Step> = Kind & { span: Span; within: Placed[] }

/** The spans of one trace that say something about a model or a tool, in the order in which they started. */
export function stepsOf(spans: Span[]): Placed[] {
  const byId = new Map(spans.map((span) => [span.id, span]))
  const steps = new Map<string, Placed>()
  for (const span of [...byId.values()].toSorted((a, b) => a.startMs - b.startMs)) {
    let step: Step | undefined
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
  return [...steps.values()]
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
